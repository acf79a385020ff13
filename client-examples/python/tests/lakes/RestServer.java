import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/// Serves Iceberg's own REST catalog on loopback, given a port and a folder.
void main(String[] arguments) throws Exception {
  HadoopCatalog tables = new HadoopCatalog(new Configuration(), arguments[1]);
  ServletContextHandler handler = new ServletContextHandler();
  handler.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(tables)), "/*");
  Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
  server.setHandler(handler);
  server.start();
  server.join();
}
