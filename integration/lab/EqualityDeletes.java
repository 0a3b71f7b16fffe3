import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Spark's SQL writes no equality deletes, so it calls this through java_method. */
public final class EqualityDeletes {
  /** Deletes `rows`, such as "1,a;2,NULL", by `columns` in every partition. */
  public static String commit(String name, String columns, String rows) throws Exception {
    HiveCatalog catalog = new HiveCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize("lab", Map.of());
    Table table = catalog.loadTable(TableIdentifier.parse(name));
    String[] names = columns.split(",");
    Schema keys = table.schema().select(Arrays.asList(names));
    String path = table.location() + "/data/" + FileFormat.PARQUET.addExtension(UUID.randomUUID().toString());
    EqualityDeleteWriter<Record> writer = Parquet.writeDeletes(table.io().newOutputFile(path))
        .createWriterFunc(GenericParquetWriter::create)
        .rowSchema(keys)
        .withSpec(table.specs().values().stream().filter(spec -> spec.fields().isEmpty()).findFirst().get())
        .equalityFieldIds(keys.columns().stream().mapToInt(Types.NestedField::fieldId).toArray())
        .buildEqualityWriter();
    try (writer) {
      for (String row : rows.split(";")) {
        Record record = GenericRecord.create(keys);
        String[] cells = row.split(",");
        for (int index = 0; index < names.length; index++) {
          String cell = cells[index].equals("NULL") ? null : cells[index];
          record.setField(names[index], Conversions.fromPartitionString(keys.findType(names[index]), cell));
        }
        writer.write(record);
      }
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    return "done";
  }
}
