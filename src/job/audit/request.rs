//! What an audit was asked for, and which earlier audit it goes on with.

use std::collections::BTreeSet;

use super::work::{Round, Work};
use crate::checkpoint::{
    AuditKey, Checkpoints, Destination, Records, RunId, SeedSource, Shard, Trust,
};
use crate::engine::Kernels;
use crate::error::{Error, FileProblem};

const DEFAULT_SAMPLE: u64 = 100;

/// What an audit was asked to recount.
pub(super) struct Request {
    pub(super) sample: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) units: Vec<u64>,
    pub(super) is_fast: bool,
    pub(super) shard: Shard,
}

impl Request {
    pub(super) fn kernels(&self, round: Round) -> Kernels {
        match round {
            Round::Recount if self.is_fast => Kernels::Chosen,
            Round::Confirm | Round::Fast => Kernels::Cpu,
            Round::Recount | Round::Witness | Round::Plain => Kernels::Plain,
        }
    }

    /// An automatic file is named after the subtotals and the settings, so that only this audit finds it.
    /// The text that is hashed must never change, or a stopped audit would lose its file.
    pub(super) fn prefix(&self, trust: &Trust) -> String {
        let number =
            |number: Option<u64>| number.map_or("None".to_owned(), |it| format!("Some({it})"));
        let units = Vec::from_iter(self.units.iter().map(u64::to_string)).join(", ");
        let settings = format!(
            "({}, {}, {}, [{units}], Shard {{ index: {}, count: {} }}){}",
            trust.basis(),
            number(self.sample),
            number(self.seed),
            self.shard.index(),
            self.shard.count(),
            if self.is_fast { " fast" } else { "" }
        );
        format!("audit-{:08x}-", crc32fast::hash(settings.as_bytes()))
    }

    /// What is not asked for is taken from the audit that has `begun`.
    fn key(&self, begun: Option<AuditKey>) -> AuditKey {
        let (parts, default_sample) =
            (self.shard.count(), if self.units.is_empty() { DEFAULT_SAMPLE } else { 0 });
        AuditKey {
            seed: self
                .seed
                .or(begun.map(|begun| begun.seed))
                .unwrap_or_else(|| AuditKey::draw_seed(parts)),
            sample: self.sample.or(begun.map(|begun| begun.sample)).unwrap_or(default_sample),
            parts,
            is_fast: self.is_fast,
        }
    }

    /// The runs of the audit in a folder that it goes on with: an unfinished one, or the one that its seed names.
    fn runs_to_resume(&self, trust: &Trust) -> BTreeSet<RunId> {
        let (wanted, basis) = (self.key(None), trust.basis());
        let is_alike = |run: &RunId| {
            trust.info(*run).audit().is_some_and(|it| {
                (it.key, it.part, it.basis)
                    == (
                        AuditKey { seed: self.seed.unwrap_or(it.key.seed), ..wanted },
                        self.shard,
                        basis,
                    )
            })
        };
        let mut audits = trust.runs_by_audit().into_iter().filter(|runs| runs.iter().any(is_alike));
        let audit = audits.find(|runs| self.seed.is_some() || !trust.audit(runs).is_complete);
        let seed = |run: RunId| trust.info(run).audit().map(|it| it.key.seed);
        let first = audit.into_iter().flatten().find(is_alike);
        let runs = trust.records().runs.keys().copied().filter(is_alike);
        runs.filter(|&run| seed(run) == first.and_then(seed)).collect()
    }

    /// `own` is what its checkpoint holds. Those records are then added to the `files`.
    pub(super) fn work(
        &self,
        files: &mut Checkpoints,
        own: &Records,
        destination: &Destination,
    ) -> Result<Work, Error> {
        let (records, runs) = match destination.folder() {
            Some(_) => (files.trust().records(), self.runs_to_resume(files.trust())),
            None => (own, own.runs.keys().copied().filter(|&run| !own.never_began(run)).collect()),
        };
        let infos =
            || runs.iter().map(|run| &records.runs[run].info).filter(|info| info.started.is_some());
        let begun = infos().find_map(|info| info.audit());
        let key = self.key(begun.map(|begun| begun.key));
        if !infos()
            .all(|info| info.audit().is_some_and(|it| (it.key, it.part) == (key, self.shard)))
        {
            let path = destination.path(&own.header.subject.board, own.header.subject.plan);
            return Err(FileProblem::OtherAudit.at(&path.unwrap_or_default()));
        }
        let source = if self.seed.is_some() { SeedSource::Chosen } else { SeedSource::Drawn };
        let source = begun.map_or(Some(source), |begun| begun.seed_source);
        let work = Work::new(files.trust(), (key, self.shard, source), &self.units, runs)?;
        files.add(own.iter());
        Ok(work)
    }
}
