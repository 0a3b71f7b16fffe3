import java.io.File;
import java.net.ServerSocket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Runs a NameNode and a DataNode in one JVM, from the site files on the class path. A new file
 * system gets the encryption zone /secret. The port in the argument opens once files can be read.
 */
public final class Hdfs {
  public static void main(String[] args) {
    try {
      // Otherwise two servers in one JVM clash over the names of their metrics.
      DefaultMetricsSystem.setMiniClusterMode(true);
      Configuration settings = new HdfsConfiguration();
      boolean isNew = !new File(settings.get("dfs.namenode.name.dir")).exists();
      if (isNew) {
        NameNode.format(settings);
      }
      NameNode names = NameNode.createNameNode(new String[0], settings);
      DataNode data = DataNode.createDataNode(new String[0], settings);
      while (!data.isDatanodeFullyStarted() || names.isInSafeMode()) {
        Thread.sleep(100);
      }
      if (isNew) {
        KeyProvider keys = names.getNamesystem().getProvider();
        keys.createKey("lab", new KeyProvider.Options(settings));
        keys.flush();
        Path zone = new Path("/secret");
        DistributedFileSystem files = (DistributedFileSystem) zone.getFileSystem(settings);
        files.mkdir(zone, FsPermission.getDirDefault());
        files.createEncryptionZone(zone, "lab");
      }
      try (ServerSocket ready = new ServerSocket(Integer.parseInt(args[0]))) {
        while (true) {
          ready.accept().close();
        }
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
