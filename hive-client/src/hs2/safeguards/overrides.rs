//! Settings that one statement needs, and that would slow a lasting session's other statements.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::{Error, Session};

/// A session's view of the overrides. All loans of one session share `in_force`.
#[derive(Default)]
pub(crate) struct Overrides {
    in_force: Arc<Mutex<InForce>>,
    /// Keeps other loans from undoing the overrides before this one's statement is sent.
    hold: Option<Arc<()>>,
    /// The settings that this session's next statement relies on.
    needed: Vec<(&'static str, &'static str)>,
}

#[derive(Default)]
struct InForce {
    /// Each overridden setting, with the value that it had before.
    earlier: Vec<(&'static str, String)>,
    holders: Weak<()>,
}

impl Overrides {
    pub(crate) fn for_loan(&self) -> Overrides {
        Overrides { in_force: self.in_force.clone(), hold: None, needed: Vec::new() }
    }

    pub(super) fn needed(&self) -> &[(&'static str, &'static str)] {
        &self.needed
    }
}

impl Session {
    /// Like [`Session::prefer`], but a later statement gets the earlier value back.
    pub fn override_setting(
        &mut self,
        (key, value): (&'static str, &'static str),
    ) -> Result<bool, Error> {
        let in_force = self.overrides.in_force.clone();
        let mut in_force = in_force.lock().unwrap_or_else(PoisonError::into_inner);
        let hold = in_force.holders.upgrade().unwrap_or_default();
        in_force.holders = Arc::downgrade(&hold);
        self.overrides.hold = Some(hold);
        self.overrides.needed.push((key, value));
        let Some(earlier) = self.readable_setting(key)? else { return Ok(false) };
        if earlier == value {
            return Ok(true);
        }
        let is_set = self.prefer(key, value)?;
        in_force.earlier.extend(is_set.then_some((key, earlier)));
        Ok(is_set)
    }

    /// Says that the statement for which settings were overridden has been sent.
    pub(super) fn release_overrides(&mut self) {
        self.overrides.hold = None;
        self.overrides.needed.clear();
    }

    /// Puts back the earlier values, unless a statement that needs the overrides is yet to be sent.
    pub(super) fn undo_overrides(&mut self) -> Result<(), Error> {
        let in_force = self.overrides.in_force.clone();
        let mut in_force = in_force.lock().unwrap_or_else(PoisonError::into_inner);
        while in_force.holders.strong_count() == 0
            && let Some((key, value)) = in_force.earlier.pop()
        {
            self.run_unguarded(&format!("SET {key}={value}"))?;
        }
        Ok(())
    }
}
