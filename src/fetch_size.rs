//! How many rows to ask for. The server caps rows but not bytes, so wide rows get small fetches.

/// The reply size aimed at. Larger ones are no faster.
const TARGET_BYTES: usize = 4 << 20;
/// The width of a row is unknown at first, and early rows may be narrower than later ones.
const FIRST_ROWS: u32 = 16;
const GROWTH: u32 = 16;

pub(crate) struct FetchSize {
    rows: u32,
    most_rows: u32,
    target_bytes: usize,
}

impl FetchSize {
    pub(crate) fn new(most_rows: u32, max_reply_bytes: usize) -> FetchSize {
        FetchSize {
            rows: FIRST_ROWS.min(most_rows),
            most_rows,
            target_bytes: TARGET_BYTES.min(max_reply_bytes / 4),
        }
    }

    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    /// Learns from a reply of `rows` rows in `bytes` bytes.
    pub(crate) fn observe(&mut self, rows: usize, bytes: usize) {
        let fitting = self.target_bytes / bytes.div_ceil(rows.max(1)).max(1);
        self.rows = (fitting as u32).clamp(1, self.most_rows.min(self.rows.saturating_mul(GROWTH)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fetches_grow_for_narrow_rows_and_shrink_for_wide_ones() {
        let mut size = FetchSize::new(10_000, usize::MAX);
        let asked = [100, 100, 100, 100, 1 << 20, 9 << 20, 100].map(|width| {
            size.observe(size.rows() as usize, size.rows() as usize * width);
            size.rows()
        });
        assert_eq!(asked, [256, 4096, 10_000, 10_000, 4, 1, 16]);
    }
}
