//! Seeded damage to valid input, for the tests of the parsers.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// This is Marsaglia's xorshift.
    pub fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    /// Returns a copy in which up to three bytes are changed, dropped or repeated, or that is cut short.
    pub fn damage(&mut self, valid: &[u8]) -> Vec<u8> {
        let mut bytes = valid.to_vec();
        for _ in 0..=self.below(3) {
            let at = self.below(bytes.len());
            match self.below(8) {
                0 => bytes.truncate(at + 1),
                1 | 2 => bytes[at] = self.bits() as u8,
                3 | 4 if bytes.len() > 1 => _ = bytes.remove(at),
                _ => bytes.insert(at, valid[self.below(valid.len())]),
            }
        }
        bytes
    }
}
