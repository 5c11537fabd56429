//! The measurements of `lasca speed`.

mod device;
mod feed;
mod positions;
mod stages;
mod timing;

pub use device::DeviceSpeeds;
pub use feed::FeedSpeeds;
pub use stages::Speeds;
