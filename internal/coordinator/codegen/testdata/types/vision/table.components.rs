/// Table joins a stock folder, and is too long for Rust to derive its default.
pub struct Table {
    pub cells: [[i32; 40]; 2],
    pub blob: Blob,
    pub sample: frompy::Sample,
}
