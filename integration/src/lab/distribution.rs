//! Which artifacts make up a Hive version, and fetching them into the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::machine;

/// Hive 4.0.1 on Hadoop 3.3.6 and Tez 0.10.4: the lab's default.
pub const HIVE_4_0: Distribution = Distribution {
    version: "4.0.1",
    artifacts: &[
        "org.apache.hive:hive-service:4.0.1",
        "org.apache.hive:hive-standalone-metastore-server:4.0.1",
        "org.apache.hive:hive-jdbc:4.0.1",
        "org.apache.hadoop:hadoop-common:3.3.6",
        "org.apache.hadoop:hadoop-hdfs:3.3.6",
        "org.apache.hadoop:hadoop-hdfs-client:3.3.6",
        "org.apache.hadoop:hadoop-mapreduce-client-core:3.3.6",
        "org.apache.hadoop:hadoop-mapreduce-client-common:3.3.6",
        "org.apache.tez:tez-dag:0.10.4",
        "org.apache.tez:tez-mapreduce:0.10.4",
        "org.apache.tez:tez-runtime-library:0.10.4",
        "org.pac4j:pac4j-core:4.5.5",
    ],
    schema: "hive-schema-4.0.0.derby.sql",
};

/// The jars hold no SQL; this archive has the metastore's schema scripts.
const SCHEMA_ARCHIVE: &str = "org.apache.hive:hive-standalone-metastore-server:4.0.1:tar.gz:bin";

/// Dependencies that the lab never loads. Several are not on Maven Central.
const EXCLUSIONS: &[&str] = &[
    "org.pac4j:pac4j-saml-opensamlv3",
    "org.pentaho:*",
    "jdk.tools:*",
    "org.apache.hbase:*",
    "org.apache.slider:*",
    "co.cask.tephra:*",
    "org.apache.directory.client.ldap:*",
    "org.glassfish:javax.el",
    "org.apache.hadoop:hadoop-client-api",
    "org.apache.hadoop:hadoop-yarn-server-resourcemanager",
    "org.apache.hadoop:hadoop-yarn-server-applicationhistoryservice",
];

/// Jars that shadow newer ones on the class path.
const CLASHING_JARS: &[&str] = &["slf4j-log4j12", "slf4j-reload4j", "log4j-1.2.17", "asm-3"];

/// Hive's POMs name other repositories. This keeps Maven from asking them.
const MAVEN_SETTINGS: &str = "<settings><mirrors><mirror><id>central-only</id>\
    <mirrorOf>*,!central</mirrorOf><url>http://localhost/</url><blocked>true</blocked>\
    </mirror></mirrors></settings>";

/// Hive and Hadoop reach into these packages by reflection.
const OPENED_PACKAGES: &[&str] = &[
    "java.base/java.io",
    "java.base/java.lang",
    "java.base/java.lang.reflect",
    "java.base/java.net",
    "java.base/java.nio",
    "java.base/java.time",
    "java.base/java.util",
    "java.base/java.util.concurrent",
    "java.base/java.util.concurrent.atomic",
    "java.base/java.util.regex",
    "java.base/sun.nio.ch",
    "java.sql/java.sql",
];

/// One version of Hive, as Maven coordinates.
#[derive(Debug)]
pub struct Distribution {
    /// Hive's version number.
    pub version: &'static str,
    artifacts: &'static [&'static str],
    schema: &'static str,
}

/// A distribution in the cache, with the JDK that runs it.
#[derive(Debug)]
pub struct Jars {
    jdk: PathBuf,
    class_path: Vec<PathBuf>,
    pub(super) schema: PathBuf,
}

impl Distribution {
    /// Downloads the jars unless they are cached.
    pub fn jars(&self) -> Result<Jars> {
        let jdk = machine::jdk()?;
        let pom = self.pom();
        let name = format!("hive-{}", self.version);
        let folder = machine::cached(&name, &pom, |folder| self.download(folder, &pom, &jdk))?;

        let mut names = Vec::new();
        for entry in fs::read_dir(folder.join("jars"))? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| !CLASHING_JARS.iter().any(|jar| name.starts_with(jar)));
        // hive-exec's shaded classes must win. Tez needs one class of reload4j, which must not.
        names.sort_by_key(|name| {
            (!name.starts_with("hive-exec"), name.starts_with("reload4j"), name.clone())
        });
        let class_path = names.iter().map(|name| folder.join("jars").join(name)).collect();
        Ok(Jars { jdk, class_path, schema: folder.join(self.schema) })
    }

    fn download(&self, folder: &Path, pom: &str, jdk: &Path) -> Result<()> {
        machine::require("maven", &["which", "mvn"])?;
        eprintln!("Downloading Hive {} (about 400 MB, once) to {}", self.version, folder.display());
        fs::write(folder.join("pom.xml"), pom)?;
        fs::write(folder.join("settings.xml"), MAVEN_SETTINGS)?;
        let repository =
            format!("-Dmaven.repo.local={}", machine::cache()?.join("maven").display());
        let maven = |goal: &str, arguments: &[&str]| {
            machine::output(
                Command::new("mvn")
                    .current_dir(folder)
                    .env("JAVA_HOME", jdk)
                    .args(["--batch-mode", "--quiet", "--global-settings", "settings.xml"])
                    .arg(&repository)
                    .arg(format!("org.apache.maven.plugins:maven-dependency-plugin:3.6.1:{goal}"))
                    .args(arguments),
            )
        };
        maven("copy-dependencies", &["-DincludeScope=runtime", "-DoutputDirectory=jars"])?;
        let artifact = format!("-Dartifact={SCHEMA_ARCHIVE}");
        maven("copy", &[&artifact, "-Dmdep.stripVersion", "-DoutputDirectory=."])?;
        let archive = folder.join("hive-standalone-metastore-server-bin.tar.gz");
        let script = machine::output(
            Command::new("tar")
                .arg("-xzOf")
                .arg(&archive)
                .args(["--wildcards", &format!("*/derby/{}", self.schema)]),
        )?;
        fs::write(folder.join(self.schema), script)?;
        Ok(fs::remove_file(archive)?)
    }

    fn pom(&self) -> String {
        let elements = |coordinates: &str| -> String {
            let tags = ["groupId", "artifactId", "version"].into_iter().zip(coordinates.split(':'));
            tags.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect()
        };
        let exclusion = |name: &&str| format!("<exclusion>{}</exclusion>", elements(name));
        let exclusions: String = EXCLUSIONS.iter().map(exclusion).collect();
        let dependency = |name: &&str| {
            let name = elements(name);
            format!("<dependency>{name}<exclusions>{exclusions}</exclusions></dependency>\n")
        };
        format!(
            "<project><modelVersion>4.0.0</modelVersion>{}<dependencies>\n{}</dependencies></project>",
            elements("hive-reader:lab:0"),
            self.artifacts.iter().map(dependency).collect::<String>(),
        )
    }
}

impl Jars {
    /// One of the JDK's programs, with `folder` and then every jar on its class path.
    pub fn tool(&self, name: &str, folder: &Path) -> Command {
        let mut class_path = OsString::from(folder);
        for jar in &self.class_path {
            class_path.push(":");
            class_path.push(jar);
        }
        let mut tool = Command::new(self.jdk.join("bin").join(name));
        tool.current_dir(folder).env("CLASSPATH", class_path);
        tool
    }

    /// The same for `java`, with the options that Hive needs.
    pub fn java(&self, folder: &Path) -> Command {
        let mut java = self.tool("java", folder);
        java.args(OPENED_PACKAGES.iter().map(|name| format!("--add-opens={name}=ALL-UNNAMED")));
        java.arg("--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED");
        java.args(["-Dfile.encoding=UTF-8", "-Djava.net.preferIPv4Stack=true"]);
        // File names, such as those of partitions, follow the locale.
        java.env("LC_ALL", "C.UTF-8");
        java
    }
}
