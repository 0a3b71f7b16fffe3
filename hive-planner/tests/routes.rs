//! Every rule that chooses a route, applied to a catalog that is only data.
#![cfg(test)]

use hive_model::{
    Answer, Column, ErrorKind, LockedTable, NewTable, Partition, PartitionAnswer, PartitionRecord,
    Properties, ResolvedTable, ServerProduct, TableFormat, TableKind, TableRecord, col,
};
use hive_planner::{
    Decision, DirectScan, Error, Listing, Matching, PartitionCounts, RECORD_RULES, Refusal, Route,
    Rules, ScanRequest, Step, Version, check_not_placeholder,
};

const PROVIDER: &str = "spark.sql.sources.provider";

/// A read under the route auto, with the answers that its catalog and its storage will give.
struct Case {
    request: ScanRequest,
    record: TableRecord,
    product: Option<(&'static str, &'static str)>,
    settings: Answer<Properties>,
    partitions: Option<PartitionAnswer>,
    /// The reason why the metastore will not lock the table, if it will not.
    declined_lock: Option<&'static str>,
    listing: Listing,
    /// The steps that the planner went through.
    asked: Vec<&'static str>,
}

impl Case {
    fn new(properties: &[(&str, &str)]) -> Case {
        let mut record =
            NewTable::files("t", "id int", "orc", "s3a://lake/t").record("db").unwrap();
        record.properties.extend(pairs(properties));
        let mut request = ScanRequest::new("t".parse().unwrap());
        request.route = Route::Auto;
        Case {
            request,
            record,
            product: Some(("Apache Hive", "4.0.1")),
            settings: Answer::Given(Properties::new()),
            partitions: None,
            declined_lock: None,
            listing: Listing::default(),
            asked: Vec::new(),
        }
    }

    /// A table whose key `k` has the values 0, 1 and 2.
    fn partitioned(properties: &[(&str, &str)]) -> Case {
        let (mut case, mut key) = (Case::new(properties), Column::new("k", "int"));
        key.is_partition_key = true;
        case.record.partition_keys.push(key);
        case
    }

    fn transactional(properties: &[(&str, &str)]) -> Case {
        Case::partitioned(&[&[("transactional", "true")], properties].concat())
            .with(|case| case.request.has_metastore = true)
    }

    fn iceberg() -> Case {
        Case::new(&[("table_type", "ICEBERG"), ("metadata_location", "s3a://lake/t/1.json")])
    }

    fn with(mut self, change: impl FnOnce(&mut Case)) -> Case {
        change(&mut self);
        self
    }

    fn partition(&self, value: &str) -> PartitionRecord {
        let mut storage = self.record.storage.clone();
        storage.location = Some(format!("s3a://lake/t/k={value}"));
        PartitionRecord::new(vec![("k".into(), value.into())], storage, Properties::new())
    }

    fn resolved(&self) -> ResolvedTable {
        let columns = [&self.record.storage.columns[..], &self.record.partition_keys].concat();
        let product = |(name, version): (&str, &str)| ServerProduct {
            name: name.into(),
            version: version.into(),
        };
        ResolvedTable {
            columns: Answer::Given(columns),
            record: Answer::Given(self.record.clone()),
            product: self.product.map(product),
            describes_partitions_singly: self.product.is_some(),
        }
    }

    fn decide(&mut self) -> Result<Decision, Error> {
        let request = self.request.clone();
        let mut step = Step::first(&request, self.resolved())?;
        loop {
            step = match step {
                Step::Decided(decision) => return Ok(decision),
                Step::NeedsSettings(step) => {
                    self.asked.push("settings");
                    let mut answer = self.settings.clone();
                    if let Answer::Given(settings) = &mut answer {
                        settings.retain(|key, _| step.keys().contains(&key.as_str()));
                    }
                    step.resume(answer)?
                }
                Step::NeedsPartitions(step) => step.resume(|request| {
                    self.asked.push("partitions");
                    assert_eq!(request.max_described, 200);
                    let mut kept = ["0", "1", "2"].map(|value| self.partition(value)).to_vec();
                    kept.retain(|record| (request.keep)(&record.partition));
                    let all = PartitionAnswer::Given { kept, total: 3 };
                    Ok::<_, Error>(self.partitions.clone().unwrap_or(all))
                })?,
                Step::NeedsSnapshot(step) => step.resume(|request| {
                    self.asked.push("snapshot");
                    let mut partitions =
                        ["0", "1", "2"].map(|value| self.partition(value)).to_vec();
                    partitions.retain(|record| (request.keep)(&record.partition));
                    let locked = LockedTable {
                        snapshot: Default::default(),
                        partitions,
                        total_partitions: 3,
                    };
                    Ok::<_, Error>(
                        self.declined_lock
                            .map_or(Answer::Given(locked), |why| Answer::Declined(why.into())),
                    )
                })?,
                Step::NeedsFiles(_, step) => {
                    self.asked.push("files");
                    let own =
                        TableFormat::of(&self.record).map(|_| self.record.storage.columns.clone());
                    return step.finish(own, |_| Ok(self.listing.clone()));
                }
            };
        }
    }

    #[track_caller]
    fn scan(mut self) -> DirectScan {
        match self.decide().unwrap() {
            Decision::Direct(scan) => scan,
            Decision::Hs2(refusals) => unreachable!("{refusals:?}"),
        }
    }

    fn refusals(&mut self) -> Vec<String> {
        match self.decide().unwrap() {
            Decision::Direct(_) => Vec::new(),
            Decision::Hs2(refusals) => refusals.iter().map(Refusal::reveal).collect(),
        }
    }

    #[track_caller]
    fn assert_refused(mut self, words: &str) {
        let refusals = self.refusals();
        assert!(matches!(&refusals[..], [only] if only.contains(words)), "{refusals:?}");
    }

    #[track_caller]
    fn fails(mut self, kind: ErrorKind, words: &str) {
        let error = self.decide().unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
}

fn pairs(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

#[test]
fn each_rule_on_records_refuses_its_own_case_and_no_other() {
    let at = |location: Option<&str>| {
        Case::new(&[]).with(|case| case.record.storage.location = location.map(String::from))
    };
    let elsewhere = pairs(&[("path", "s3a://lake/u")]);
    let cases = [
        ("table_kind", Case::new(&[("storage_handler", "HBase")]), "has the storage handler"),
        ("file_format", Case::new(&[]).with(|case| case.record.storage.serde = None), "or JSON"),
        (
            "acid_format",
            Case::transactional(&[("transactional_properties", "legacy")]),
            "with the default",
        ),
        ("location", at(None), "has no location"),
        ("credentials", at(Some("s3a://id:hunter2@lake/t")), "holds credentials"),
        (
            "spark_path",
            Case::new(&[(PROVIDER, "orc")])
                .with(|case| case.record.storage.serde_properties = elsewhere),
            "Spark's `path`",
        ),
        ("skipped_rows", Case::new(&[("skip.header.line.count", "1")]), "skip rows"),
        ("spark_partitions", Case::partitioned(&[(PROVIDER, "orc")]), "does not keep"),
    ];
    assert!(RECORD_RULES.iter().map(|rule| rule.name).eq(cases.iter().map(|case| case.0)));
    for (name, case, words) in cases {
        let failed = RECORD_RULES.iter().filter(|rule| rule.check(&case.record).is_some());
        assert_eq!(failed.map(|rule| rule.name).collect::<Vec<_>>(), [name]);
        case.assert_refused(words);
    }
}

#[test]
fn the_table_format_outranks_the_file_format() {
    for (property, kind) in [
        (("table_type", "Iceberg"), TableKind::Iceberg),
        (
            ("storage_handler", "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler"),
            TableKind::Iceberg,
        ),
        ((PROVIDER, "DELTA"), TableKind::Delta),
        (("storage_handler", "io.delta.hive.DeltaStorageHandler"), TableKind::Delta),
        ((PROVIDER, "hudi"), TableKind::Hudi),
        ((PROVIDER, "lance"), TableKind::Datasource("lance".into())),
        (("table_type", "paimon"), TableKind::Unknown("paimon".into())),
    ] {
        let record = Case::new(&[property]).record;
        assert_eq!(TableKind::of(&record), kind);
        assert_eq!(RECORD_RULES.iter().filter_map(|rule| rule.check(&record)).count(), 1);
    }
    assert_eq!(TableKind::of(&Case::new(&[("TRANSACTIONAL", "TRUE")]).record), TableKind::Acid);
    let mut hudi = Case::new(&[]).record;
    hudi.storage.input_format = Some("org.apache.hudi.hadoop.HoodieParquetInputFormat".into());
    assert_eq!(TableKind::of(&hudi), TableKind::Hudi);
    assert_eq!(Case::new(&[("transactional", "false")]).refusals(), [""; 0]);
}

#[test]
fn every_refusal_is_given_and_none_holds_a_secret() {
    let mut case = Case::new(&[("skip.footer.line.count", "2")]);
    case.record.storage.location = Some("s3a://id:hun/ter2@lake/t".into());
    case.record.storage.columns[0].type_name = "array<uniontype<int>>".into();
    let expected = [
        "the location holds credentials",
        "skip.footer.line.count makes Hive skip rows",
        "column `id` is array<uniontype<int>>, which is not read from files",
    ];
    assert_eq!(case.refusals(), expected);
}

#[test]
fn the_catalog_is_asked_no_more_than_the_table_needs() {
    let view = Case::partitioned(&[]).with(|case| {
        (case.record.table_type, case.record.storage.location) = ("VIRTUAL_VIEW".into(), None);
    });
    for (mut case, refusals, asked) in [
        (view, 1, &[][..]),
        (Case::partitioned(&[("transactional", "true")]), 1, &[]),
        (Case::transactional(&[]), 0, &["settings", "snapshot", "files"]),
        (Case::iceberg(), 0, &["files"]),
        (Case::new(&[]), 0, &["settings", "files"]),
        (Case::partitioned(&[]), 0, &["settings", "partitions", "files"]),
    ] {
        assert_eq!((case.refusals().len(), &case.asked[..]), (refusals, asked));
    }
}

#[test]
fn versions_are_compared_by_number() {
    let on = |name, version| Case::new(&[]).with(|case| case.product = Some((name, version)));
    for version in [
        "2.3.0",
        "2.3.10",
        "3.1.0.3.1.5.0-152",
        "3.1.2",
        "3.1.3000.7.1.9.0-387",
        "3.1.3-amzn-5",
        "4.0.1",
        "10.0.0",
    ] {
        assert_eq!(on("Apache Hive", version).refusals(), [""; 0], "{version}");
    }
    for (name, version) in [
        ("Apache Hive", "2.1.1-cdh6.3.4"),
        ("Apache Hive", "1.2.2"),
        ("Spark SQL", "4.0.0"),
        ("", ""),
    ] {
        on(name, version)
            .assert_refused(&format!("can be matched, and the server is {name} {version}"));
    }
    // A table format's files do not depend on the server.
    let mut iceberg = Case::iceberg().with(|case| case.product = Some(("Spark SQL", "4.0.0")));
    assert_eq!(iceberg.refusals(), [""; 0]);
}

#[test]
fn hive_3_0_is_refused_only_for_dates_and_timestamps() {
    let with_column = |hive_type: &str| {
        Case::new(&[]).with(|case| {
            case.product = Some(("Apache Hive", "3.0.0"));
            case.record.storage.columns.push(Column::new("c", hive_type));
        })
    };
    assert_eq!(with_column("string").refusals(), [""; 0]);
    with_column("array<date>").assert_refused("column `c` has dates or timestamps");
}

#[test]
fn a_transactional_table_needs_the_metastore_and_hive_3() {
    for properties in [&[][..], &[("transactional_properties", "insert_only")]] {
        let case = || Case::transactional(properties);
        case().with(|case| case.request.has_metastore = false).assert_refused("name the metastore");
        case().with(|case| case.declined_lock = Some("no locks")).assert_refused("no locks");
        case().with(|case| case.product = Some(("Apache Hive", "2.3.10"))).assert_refused("Hive 2");
        let pruned = case().with(|case| case.request.selection.narrow(col("k").ge(1))).scan();
        assert_eq!(pruned.metrics().partitions, Some(PartitionCounts { kept: 2, total: 3 }));
    }
}

#[test]
fn no_files_are_read_for_a_proxy_user() {
    for case in [Case::new(&[]), Case::iceberg()] {
        case.with(|case| case.request.has_proxy_user = true).assert_refused("not as proxy_user");
    }
}

#[test]
fn an_earlier_snapshot_needs_a_table_format_and_the_direct_route() {
    let earlier = |case: &mut Case| case.request.version = Version::Id(7);
    Case::new(&[]).with(earlier).fails(ErrorKind::Unsupported, "has no earlier snapshots");
    assert_eq!(Case::iceberg().with(earlier).refusals(), [""; 0]);

    let mut request = ScanRequest::new("t".parse().unwrap());
    assert_eq!(request.tries_direct(), Ok(false));
    request.version = Version::Id(7);
    assert!(request.tries_direct().unwrap_err().to_string().contains("use the route direct"));
    request.route = Route::Auto;
    assert_eq!(request.tries_direct(), Ok(true));
}

#[test]
fn a_refusal_is_an_error_where_no_query_can_answer() {
    let in_footer =
        |case: &mut Case| case.listing.refusals = vec![Refusal::new("a"), Refusal::new("b")];
    assert_eq!(Case::iceberg().with(in_footer).refusals(), ["a", "b"]);
    let changes: [fn(&mut Case); 3] = [
        |case| case.request.route = Route::Direct,
        |case| case.request.has_server = false,
        |case| case.request.version = Version::At(0),
    ];
    for change in changes {
        let case = Case::iceberg().with(in_footer).with(change);
        case.fails(ErrorKind::Unsupported, "`t` cannot be read directly: a; and b");
    }
}

#[test]
fn a_mistake_in_the_request_is_an_error_but_an_unread_type_falls_back() {
    let misspelt = |case: &mut Case| case.request.selection.columns = Some(vec!["di".into()]);
    for case in [Case::new(&[("transactional", "true")]), Case::iceberg()] {
        case.with(misspelt).fails(ErrorKind::NotFound, "column `di` not found");
    }
    let unknown = |case: &mut Case| case.record.storage.columns[0].type_name = "geometry".into();
    Case::iceberg().with(unknown).assert_refused("column `id` cannot be read");
}

#[test]
fn what_the_catalog_declines_is_a_refusal() {
    let case = Case::new(&[]);
    for resolved in [
        ResolvedTable { columns: Answer::Declined("hidden".into()), ..case.resolved() },
        ResolvedTable { record: Answer::Declined("hidden".into()), ..case.resolved() },
    ] {
        let step = Step::first(&case.request, resolved).unwrap();
        assert!(
            matches!(step, Step::Decided(Decision::Hs2(all)) if all == [Refusal::new("hidden")])
        );
    }
    case.with(|case| case.settings = Answer::Declined("hidden".into())).assert_refused("hidden");

    let unnamed = Partition::new(vec![("k".into(), "1".into())]);
    for (answer, words) in [
        (PartitionAnswer::Declined("hidden".into()), "hidden"),
        (PartitionAnswer::TooMany, "over 200 partitions; name the metastore too"),
        (PartitionAnswer::CannotDescribe(unnamed), "name the metastore too (at k=1)"),
    ] {
        Case::partitioned(&[]).with(|case| case.partitions = Some(answer)).assert_refused(words);
    }
}

#[test]
fn decoded_names_matter_only_where_the_server_lists_partitions() {
    let decoding = |case: &mut Case| {
        case.settings = Answer::Given(pairs(&[("hive.decode.partition.name", "TRUE")]));
    };
    Case::partitioned(&[]).with(decoding).assert_refused("garbles partitions' names");
    assert_eq!(Case::new(&[]).with(decoding).refusals(), [""; 0]);
    let mut in_bulk = Case::partitioned(&[]).with(decoding).with(|case| case.product = None);
    assert_eq!(in_bulk.refusals(), [""; 0]);
}

#[test]
fn partitions_are_pruned_counted_and_checked() {
    let case = Case::partitioned(&[]).with(|case| case.request.selection.narrow(col("k").ge(1)));
    assert_eq!(case.scan().metrics().partitions, Some(PartitionCounts { kept: 2, total: 3 }));

    for (values, words) in [(["1", "1"], "share files"), (["1", "1.5"], "is not a plain int")] {
        let mut case = Case::partitioned(&[]);
        let kept = values.map(|value| case.partition(value)).to_vec();
        case.partitions = Some(PartitionAnswer::Given { kept, total: 2 });
        case.assert_refused(words);
    }
}

#[test]
fn the_callers_time_zone_overrides_the_servers() {
    let mut case = Case::new(&[]);
    case.settings = Answer::Given(pairs(&[(Rules::TIME_ZONE, "UTC")]));
    case.request.server_time_zone = Some("Asia/Tokyo".into());
    assert_eq!(case.scan().spec().rules().time_zone(), Some("Asia/Tokyo"));
}

#[test]
fn without_a_server_a_table_cannot_overrule_what_every_session_sets() {
    let setting = |key, value| Case::new(&[(key, value)]).with(|case| case.product = None);
    let rules = |key, value| setting(key, value).scan().spec().rules().clone();
    assert_eq!(rules("orc.force.positional.evolution", "false").orc_columns(), Matching::Unknown);
    assert!(!rules("hive.execution.engine", "tez").reads_subfolder("inner"));
    setting("hive.parquet.timestamp.skip.conversion", "false").assert_refused("the session differ");
    assert_eq!(setting("hive.parquet.timestamp.skip.conversion", "TRUE").refusals(), [""; 0]);

    // Hive's sessions lack this one, so the table's value counts.
    assert_eq!(
        rules("parquet.column.index.access", "true").parquet_columns(),
        Matching::ByPosition
    );
}

#[test]
fn only_a_record_that_hive_would_misread_is_a_placeholder() {
    let behind = |properties: &[(&str, &str)], input: &str| {
        let mut table = Case::new(properties).record;
        table.storage.input_format = Some(input.into());
        TableFormat::behind_placeholder(&table)
    };
    let (hudi, delta) = ((PROVIDER, "hudi"), ("table_type", "DELTA"));
    assert_eq!(behind(&[hudi], "MapredParquetInputFormat"), Some(TableFormat::Hudi));
    assert_eq!(behind(&[hudi], "org.apache.hudi.hadoop.HoodieParquetInputFormat"), None);
    assert_eq!(behind(&[delta], "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat"), None);
    assert_eq!(
        behind(&[delta, ("storage_handler", "io.delta.hive.DeltaStorageHandler")], ""),
        None
    );
    assert_eq!(behind(&[], "MapredParquetInputFormat"), None);
}

#[test]
fn a_placeholder_is_never_queried() {
    let request = Case::new(&[]).request;
    let message = |refusals: &[Refusal]| {
        check_not_placeholder(&request, Some(TableFormat::Delta), refusals).unwrap_err().to_string()
    };
    assert!(message(&[]).ends_with("let HiveServer2 read; use the route direct or auto"));
    assert!(message(&[Refusal::new("a")]).ends_with("and it cannot be read directly: a"));
    assert_eq!(check_not_placeholder(&request, None, &[]), Ok(()));
}
