//! A file's own text.
#![allow(dead_code)]

use crate::body::{self, Vec3};

/* An /* inner */ comment. */

#[derive(Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    FarRight,
}

/// Sample has one field of every sort.
#[derive(Clone)]
pub struct Sample {
    pub valid: bool, // @required
    pub side: Side,
    /// To the nearest thing.
    /// @unit m @min 0 @max 12.5
    pub range: f32,
    #[serde(rename = "count")]
    pub total: i64,
    pub raw: Vec<u8>,
    pub depths: std::vec::Vec<u16>,
    pub corner: [f64; 2],
    pub marks: Vec<Mark>,
    /// @unit N
    pub force: Vec3,
}

impl Sample {
    fn brace<'a>(&'a self) -> (char, &'a str) { ('}', r#"" }"#) }
}

pub(crate) struct Mark { label: String }
