//! How many rows to ask for, and how far ahead. The server caps rows but not bytes, so wide rows get
//! small fetches.

/// The reply size aimed at. Larger ones are no faster.
const TARGET_BYTES: usize = 4 << 20;
/// The width of a row is unknown at first, and early rows may be narrower than later ones.
const FIRST_ROWS: u32 = 16;
const GROWTH: u32 = 16;
/// Until this many replies have come, a result may be short, and its rows' width is uncertain.
const SINGLE_FETCHES: usize = 7;
/// Enough to keep a server busy whose fetches take a third of a round trip.
const MOST_IN_FLIGHT: usize = 4;

pub(crate) struct FetchSize {
    rows: u32,
    most_rows: u32,
    target_bytes: usize,
    replies: usize,
}

impl FetchSize {
    pub(crate) fn new(most_rows: u32, max_reply_bytes: usize) -> FetchSize {
        FetchSize {
            rows: FIRST_ROWS.min(most_rows),
            most_rows,
            target_bytes: TARGET_BYTES.min(max_reply_bytes / 4),
            replies: 0,
        }
    }

    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    /// How many fetches to have in flight, when no more than `wanted` further rows are of use.
    pub(crate) fn in_flight(&self, wanted: u64) -> usize {
        let useful = wanted.div_ceil(self.rows.into()).min(MOST_IN_FLIGHT as u64) as usize;
        useful.min(1 + self.replies.saturating_sub(SINGLE_FETCHES))
    }

    /// Learns from a reply of `rows` rows in `bytes` bytes.
    pub(crate) fn observe(&mut self, rows: usize, bytes: usize) {
        self.replies += 1;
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

    #[test]
    fn only_a_long_result_is_fetched_ahead_and_not_past_a_limit() {
        let mut size = FetchSize::new(10, usize::MAX);
        let in_flight = [(); 12].map(|()| {
            size.observe(10, 100);
            size.in_flight(u64::MAX)
        });
        assert_eq!(in_flight, [1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 4, 4]);
        assert_eq!([1, 10, 11].map(|wanted| size.in_flight(wanted)), [1, 1, 2]);
    }
}
