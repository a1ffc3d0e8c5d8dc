//! Carrying out an audit, round by round.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use super::AuditReport;
use super::request::Request;
use super::work::{ROUNDS, Round, Work};
use crate::checkpoint::{Checkpoints, Destination, Role, RunInfo, Shard};
use crate::engine::Projection;
use crate::error::Error;
use crate::job::open::{Job, Mode};
use crate::job::run::Task;
use crate::job::settings::Settings;

/// Adds to the `files` the audit's own, and any of its folder that were not given.
fn open<'a>(
    files: &mut Checkpoints,
    request: &Request,
    mut settings: Settings<'a>,
    mode: Mode,
) -> Result<(Job<'a>, Work), Error> {
    let start = Instant::now();
    match &mut settings.destination {
        Destination::Automatic { prefix, .. } => *prefix = request.prefix(files.trust()),
        Destination::Folder { prefix, .. } => *prefix = "audit-".to_owned(),
        Destination::Nowhere | Destination::File(_) => {}
    }
    // A shard of an audit holds units from all over the count.
    let subject = (Arc::clone(files.plan()?), Shard::WHOLE);
    let mut job = Job::open(settings, subject, files.bytes(), (mode, start))?;
    let given = BTreeSet::from_iter(files.inputs().flat_map(|(path, _)| path.canonicalize()));
    let mut neighbours = job.settings.destination.neighbours()?;
    neighbours.retain(|path| !path.canonicalize().is_ok_and(|path| given.contains(&path)));
    if !neighbours.is_empty() {
        files.add(job.read_folder(&neighbours)?.iter());
    }
    let work = request.work(files, job.saver.records(), &job.settings.destination)?;
    Ok((job, work))
}

pub(super) fn recount(
    files: &mut Checkpoints,
    request: &Request,
    settings: Settings<'_>,
) -> Result<AuditReport, Error> {
    let (mut job, mut work) = open(files, request, settings, Mode::Real)?;
    let records = files.trust().records();
    if job.folder().is_some() && !work.own.is_empty() {
        job.resumed = Some(work.own.iter().map(|run| records.runs[run].elapsed).sum());
    }
    for round in ROUNDS {
        let trust = files.trust();
        let units = work.left(round, trust);
        if round != Round::Recount && units.is_empty() {
            continue;
        }
        let later =
            if round == Round::Confirm { work.left(Round::Recount, trust).len() } else { 0 };
        let task = Task {
            describe: &|info| RunInfo { role: Role::Audit(Some(work.info)), ..info },
            warnings: trust.warnings_for(job.saver.records()),
            units: &units,
            saved: work.total() - (units.len() + later) as u64,
            total: work.total(),
            later: later as u64,
            // What a third count differs from is on record already.
            earlier: Some(trust).filter(|_| round != Round::Fast),
        };
        let outcome = job
            .engine(request.kernels(round), (trust, &units), [task.saved, task.total])
            .and_then(|it| job.run(&it, task));
        // Even if it fails, the caller's files learn what it has seen.
        files.add(job.saver.records().iter());
        work.own.extend(job.saver.records().runs.keys());
        outcome?;
    }

    let report = work.conclude(files);
    let has_news =
        !report.corrections.is_empty() || !report.disputed.is_empty() || job.evidence.is_some();
    let (held, mut settings) = job.hold(0.0, has_news);
    settings.tell(held.release());
    Ok(report)
}

pub(super) fn project(
    files: &mut Checkpoints,
    request: &Request,
    settings: Settings<'_>,
) -> Result<Projection, Error> {
    let (mut job, work) = open(files, request, settings, Mode::DryRun)?;
    let trust = files.trust();
    let mut project = |round: Round, units: &[u64], share: f64| {
        let engine = job.engine(request.kernels(round), (trust, units), [0, 0])?;
        job.project(&engine, units, share)
    };
    let [chosen, to_confirm] =
        [Round::Recount, Round::Confirm].map(|round| work.left(round, trust));
    let projection = match to_confirm[..] {
        [] => project(Round::Recount, &chosen, 1.0)?,
        _ => project(Round::Recount, &chosen, 0.5)?.followed_by(&project(
            Round::Confirm,
            &to_confirm,
            0.5,
        )?),
    };
    Ok(job.judge(projection))
}
