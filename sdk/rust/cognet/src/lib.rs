//! Write a system for a cognet robot. The file `src/drive/face.system.rs` is the system `drive/face`:
//!
//! ```ignore
//! use cognet::Tick;
//! use components::{drive, vision};
//!
//! cognet::system! {
//!     has_all: [vision::Blobs],
//!     writes: [drive::Auto],
//!     run: face,
//! }
//!
//! fn face(tick: &mut Tick) {
//!     for (_camera, blobs) in tick.query::<vision::Blobs>() {
//!         tick.set("self", drive::Auto { angular: -blobs.largest.x, ..Default::default() });
//!     }
//! }
//! ```
//!
//! cognet's docs/workers.md describes the declarations and the protocol.

#![forbid(unsafe_code)]

mod arrays;
mod declaration;
#[cfg(test)]
mod fuzz;
mod json;
mod link;
mod macros;
mod tick;
mod values;
mod worker;

pub use tick::{Component, Query, Tick};

/// What this crate's macros and the generated crate `components` are made of.
/// It is for cognet's own use, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::arrays::Arrays;
    pub use crate::declaration::Declaration;
    pub use crate::json::Json;
    pub use crate::values::{decode_choice, decode_field, Decode, Encode, Encoder, Fault};
    pub use crate::worker::{serve, serve_with_settings, take_token};
}
