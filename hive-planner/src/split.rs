//! A planned read on either route, and cutting one into parts.

use std::mem;

use hive_model::{Field, Predicate};

use crate::direct::keys;
use crate::{Bounds, DirectScan, Error, Hs2Scan, Piece, Request, plan};

/// What opening a file counts for, so that many small ones are spread too.
const OPENING_SHARE: u64 = 32;

/// A read with its route fixed.
#[derive(Clone, Debug)]
pub enum Planned {
    /// One query.
    Hs2(Hs2Scan),
    /// Pieces of files.
    Direct(DirectScan),
}

impl Planned {
    /// The columns that are delivered.
    pub fn columns(&self) -> &[Field] {
        match self {
            Planned::Hs2(scan) => &scan.fetched[..scan.wanted],
            Planned::Direct(scan) => &scan.fetched[..scan.wanted],
        }
    }

    /// Parts of about `bytes` of files, which together give every row once. A query is one part,
    /// and so is a read with a limit, which parts could not share.
    pub fn split(self, bytes: u64) -> Vec<Planned> {
        let mut whole = match self {
            Planned::Direct(scan) if scan.limit.is_none() => scan,
            one => return vec![one],
        };
        let (mut parts, mut filled) = (Vec::<Vec<Piece>>::new(), 0u64);
        for mut file in mem::take(&mut whole.pieces) {
            let mut is_open = false;
            for group in mem::take(&mut file.groups) {
                if parts.is_empty() || filled.saturating_add(group.bytes) > bytes {
                    parts.push(Vec::new());
                    (filled, is_open) = (0, false);
                }
                let Some(part) = parts.last_mut() else { continue };
                if !mem::replace(&mut is_open, true) {
                    part.push(file.clone());
                    filled += bytes / OPENING_SHARE;
                }
                part.last_mut().into_iter().for_each(|piece| piece.groups.push(group));
                filled = filled.saturating_add(group.bytes);
            }
        }
        let part = |pieces| {
            let mut part = whole.clone();
            part.pieces = pieces;
            Planned::Direct(part)
        };
        parts.into_iter().map(part).collect()
    }

    /// The same read with only these of its columns, and only rows that pass `predicate` too. That
    /// may test what the read delivers, as nothing else was checked when it was planned.
    pub fn narrow(
        self,
        columns: &[String],
        predicate: Option<Predicate>,
    ) -> Result<Planned, Error> {
        let (table, mut request) = match &self {
            Planned::Hs2(scan) => (&scan.table, scan.request.clone()),
            Planned::Direct(scan) => (&scan.table, scan.request.clone()),
        };
        if predicate.is_some() && request.limit.is_some() {
            return Err(Error::Request("a filter cannot follow a limit".into()));
        }
        request.columns = Some(columns.to_vec());
        let added = Request { predicate: predicate.clone(), ..request.clone() }.bind(table)?;
        let mut named = added.wanted.iter().chain(&added.tested);
        if let Some(field) = named.find(|field| !self.columns().contains(field)) {
            return Err(Error::NotFound(format!("column `{}` is not in the plan", field.name)));
        }
        predicate.into_iter().for_each(|predicate| request.narrow(predicate));
        Ok(match self {
            Planned::Hs2(scan) => Planned::Hs2(plan(&scan.table, scan.server, &request)?),
            Planned::Direct(scan) => Planned::Direct(DirectScan::restore(
                &scan.table,
                &request,
                (scan.rules, scan.snapshot),
                scan.pieces,
            )?),
        })
    }
}

impl DirectScan {
    /// A read of those of `pieces` whose partitions the filter keeps.
    pub(crate) fn restore(
        table: &hive_model::Table,
        request: &Request,
        (rules, snapshot): (crate::Rules, Option<crate::Snapshot>),
        mut pieces: Vec<Piece>,
    ) -> Result<DirectScan, Error> {
        let mut scan = DirectScan::new(table, request)?;
        if pieces.iter().any(|piece| piece.folder.values.len() != keys(table).count()) {
            return Err(Error::Request("a partition's values do not match its keys".into()));
        }
        pieces.retain(|piece| scan.may_match(&piece.folder, &|_| Bounds::ANY));
        (scan.rules, scan.snapshot, scan.pieces) = (rules, snapshot, pieces);
        Ok(scan)
    }
}
