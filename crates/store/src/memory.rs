use std::hint::black_box;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Whether this process could be given so many bytes, by its address space, the machine's memory
/// and any cgroup's cap. An allocation past one of those aborts the program or gets it killed.
pub fn fits_in_memory(bytes: usize) -> bool {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_cgroup = sysinfo::get_current_pid().ok().and_then(|own| {
        let wanted = ProcessesToUpdate::Some(&[own]);
        system.refresh_processes_specifics(wanted, false, ProcessRefreshKind::nothing());
        system.process(own)?.cgroup_limits()
    });
    let caps = own_cgroup.into_iter().chain(system.cgroup_limits()).map(|it| it.total_memory);
    // A system that `sysinfo` does not know has a total of zero.
    let mut caps = caps.chain([system.total_memory()]).filter(|&cap| cap > 0);
    caps.all(|cap| bytes as u64 <= cap)
        && black_box(Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}
