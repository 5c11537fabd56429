/// A binary file with its checksum made true. Without that, no mutation would reach the decoder.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    if let Some((header, payload)) = file.split_at_mut_checked(16) {
        let sum = crc32c::crc32c_append(crc32c::crc32c(&header[8..12]), payload);
        header[12..].copy_from_slice(&sum.to_le_bytes());
    }
    file
}
