import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hive.service.server.HiveServer2;

/**
 * Runs HiveServer2, and optionally its metastore, in one JVM. Settings come from the hive-site.xml
 * on the class path, and these system properties:
 *
 * <ul>
 *   <li>lab.metastore.port: run a metastore on this port first
 *   <li>lab.metastore.only: run no HiveServer2
 *   <li>lab.schema: the Derby script that creates that metastore's tables, from Hive 3 on
 * </ul>
 */
public final class Launcher {
  public static void main(String[] args) {
    // Hive's own threads would keep a half-started JVM alive.
    try {
      Integer metastorePort = Integer.getInteger("lab.metastore.port");
      if (metastorePort != null) {
        createSchema(System.getProperty("lab.schema"));
        spawn(() -> HiveMetaStore.main(new String[] {"-p", metastorePort.toString()}));
        awaitPort(metastorePort);
      }
      if (Boolean.getBoolean("lab.metastore.only")) {
        return;
      }
      HiveServer2 server = new HiveServer2();
      server.init(new HiveConf());
      server.start();
    } catch (Throwable failure) {
      die(failure);
    }
  }

  private static void createSchema(String script) throws Exception {
    if (script == null) {
      // Hive 2 makes its own tables as it goes, except those for transactions.
      Class.forName("org.apache.hadoop.hive.metastore.txn.TxnDbUtil")
          .getMethod("prepDb", HiveConf.class).invoke(null, new HiveConf());
      return;
    }
    String sql = new String(Files.readAllBytes(Paths.get(script)), "UTF-8").replaceAll("--.*", "");
    String url = new HiveConf().get("javax.jdo.option.ConnectionURL");
    try (Connection derby = DriverManager.getConnection(url);
        Statement statement = derby.createStatement()) {
      for (String piece : sql.split(";")) {
        if (!piece.trim().isEmpty()) {
          statement.execute(piece);
        }
      }
    }
  }

  private static void awaitPort(int port) throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress("127.0.0.1", port));
        return;
      } catch (java.io.IOException notYet) {
        Thread.sleep(100);
      }
    }
  }

  private interface Task {
    void run() throws Throwable;
  }

  private static void spawn(Task task) {
    new Thread(() -> {
      try {
        task.run();
      } catch (Throwable failure) {
        die(failure);
      }
    }).start();
  }

  private static void die(Throwable failure) {
    failure.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
