//! Starts a Hive whose compactor, cleaner and commits a test can control, and which is tuned to run
//! many small jobs quickly. None of the tuning changes the rows that a table returns.

use std::fs;

use anyhow::Result;

use super::settings::Settings;
use super::{Distribution, Lab, Lifetime};
use crate::machine;

const CLASSES: [(&str, &str); 4] = [
    ("CommitGate.java", include_str!("../../lab/CommitGate.java")),
    ("Maintenance.java", include_str!("../../lab/Maintenance.java")),
    ("QuickJobs.java", include_str!("../../lab/QuickJobs.java")),
    ("QuickPermissions.java", include_str!("../../hunt/QuickPermissions.java")),
];
const LOGGING: &str = "appender.console.type = Console\nappender.console.name = console\n\
                       rootLogger.level = error\nrootLogger.appenderRef.console.ref = console\n";

const SETTINGS: Settings = &[
    ("hive.exec.post.hooks", "CommitGate"),
    ("fs.file.impl", "QuickJobs"),
    ("fs.AbstractFileSystem.file.impl", "QuickJobs$ForTasks"),
    ("hive.server2.logging.operation.enabled", "false"),
    ("hive.server2.transport.mode", "binary"),
    ("hive.compactor.gather.stats", "false"),
    // These shorten the waits between the parts of a job.
    ("hive.exec.counters.pull.interval", "10"),
    ("hive.lock.sleep.between.retries", "1s"),
    ("mapreduce.client.completion.pollinterval", "10"),
    ("tez.task.am.heartbeat.interval-ms.max", "10"),
    ("tez.local.mode.without.network", "true"),
    // Every task allocates its sort buffer anew.
    ("mapreduce.task.io.sort.mb", "2"),
    ("tez.runtime.io.sort.mb", "4"),
    // This lets a table with a small `orc.stripe.size` get a stripe for every 1,024 rows.
    ("orc.rows.between.memory.checks", "1000"),
];
const JVM_OPTIONS: &[&str] = &[
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=256m",
    "-Xmn512m",
    "-Dderby.system.durability=test",
    "-Dderby.language.statementCacheSize=2000",
];

impl Lab {
    /// Like [`Lab::start`], with the classes `Maintenance` and `CommitGate` from `integration/lab`.
    pub fn start_transactional(
        distribution: &'static Distribution,
        settings: &[(&str, &str)],
    ) -> Result<Lab> {
        Lab::start_transactional_in(distribution, settings, "UTC")
    }

    /// Like [`Lab::start_transactional`], with the server in this time zone.
    pub fn start_transactional_in(
        distribution: &'static Distribution,
        settings: &[(&str, &str)],
        zone: &str,
    ) -> Result<Lab> {
        let jars = distribution.jars()?;
        let name = format!("transactional-{}", distribution.name);
        let recipe = CLASSES.map(|(_, source)| source).concat() + LOGGING;
        let folder = machine::cached(&name, &recipe, |folder| {
            fs::write(folder.join("quiet.properties"), LOGGING)?;
            fs::create_dir(folder.join("classes"))?;
            CLASSES.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
            let mut javac = jars.tool("javac", folder);
            javac.args(["-proc:none", "-d", "classes"]).args(CLASSES.map(|(name, _)| name));
            machine::output(&mut javac)?;
            machine::output(jars.tool("jar", folder).args(["cf", "lab.jar", "-C", "classes", "."]))
                .map(drop)
        })?;
        let logging =
            format!("-Dlog4j.configurationFile={}", folder.join("quiet.properties").display());
        let options: Vec<_> = JVM_OPTIONS
            .iter()
            .map(ToString::to_string)
            .chain([logging, format!("-Duser.timezone={zone}")])
            .collect();
        let settings = [SETTINGS, settings].concat();
        Lab::start_from(jars.with(&folder), Lifetime::Tethered, &settings, &options)
    }
}
