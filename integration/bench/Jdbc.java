import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** A peer: Hive's own driver, which gets every value. Arguments: PORT SQL [FILE of tab-separated text]. */
public class Jdbc {
    static Object last;

    public static void main(String[] arguments) throws Exception {
        String url = "jdbc:hive2://127.0.0.1:" + arguments[0] + "/default?hive.fetch.task.caching=false";
        try (Connection connection = DriverManager.getConnection(url, "bench", "none");
                Statement statement = connection.createStatement();
                PrintWriter out = arguments.length > 2 ? new PrintWriter(arguments[2], "UTF-8") : null) {
            statement.setFetchSize(10_000);
            ResultSet rows = statement.executeQuery(arguments[1]);
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    last = rows.getObject(column);
                    if (out != null) {
                        out.print(last + (column < columns ? "\t" : "\n"));
                    }
                }
            }
        }
    }
}
