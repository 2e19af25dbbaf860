package dev.refloat.cluster;

import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/**
 * Real etcd, API server and controller manager on free loopback ports, with a stand-in for node and
 * storage. It needs no privileges and leaves nothing behind.
 */
public final class LocalCluster implements AutoCloseable {
  private static final String CONTROLLERS =
      "statefulset,deployment,replicaset,daemonset,garbagecollector,serviceaccount,namespace,resourcequota,"
          + "pvc-protection,disruption,clusterrole-aggregation";

  private final Binaries binaries;
  private final Path folder;
  private final Deque<AutoCloseable> running = new ArrayDeque<>();
  private final int port;
  private final AuditLog audit;
  private String controllers = CONTROLLERS;
  private Function<KubernetesClient, Api> requests = HttpApi::new;
  private boolean thrifty;
  private Optional<StandInDisks> disks = Optional.empty();
  private Cluster cluster;
  private StandInNode node;
  private String etcd;
  private Daemon apiServer;
  private Daemon controllerManager;

  private LocalCluster(Binaries binaries) throws IOException {
    this.binaries = binaries;
    this.folder = Files.createTempDirectory("refloat-cluster");
    this.audit = new AuditLog(file("audit.jsonl"));
    this.port = freePorts(1).get(0);
    Process janitor =
        new ProcessBuilder(
                "sh",
                "-c",
                "trap '' INT HUP TERM; read -r _; rm -rf \"$0\" || { sleep 2; rm -rf \"$0\"; }",
                folder.toString())
            .start();
    running.push(
        () -> {
          janitor.getOutputStream().close();
          janitor.waitFor();
        });
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** A whole cluster with Refloat's CRDs. The gates are as for --feature-gates, or empty. */
  public static LocalCluster start(Binaries binaries, String featureGates, String... apiServerFlags)
      throws IOException {
    return start(new LocalCluster(binaries), false, featureGates, apiServerFlags);
  }

  /** With {@link Thrift}, and another way to send the requests of its {@link #cluster}. */
  public static LocalCluster startThrifty(
      Binaries binaries,
      Function<KubernetesClient, Api> requests,
      String featureGates,
      String... apiServerFlags)
      throws IOException {
    LocalCluster local = new LocalCluster(binaries);
    local.requests = requests;
    local.thrifty = true;
    return start(local, false, featureGates, apiServerFlags);
  }

  /** With volumes that Kubernetes binds, and that have data: see {@link #disks}. */
  public static LocalCluster startWithVolumes(Binaries binaries, String... apiServerFlags)
      throws IOException {
    return start(new LocalCluster(binaries), true, "", apiServerFlags);
  }

  private static LocalCluster start(
      LocalCluster local, boolean volumes, String featureGates, String... apiServerFlags)
      throws IOException {
    local.controllers += volumes ? ",persistentvolume-binder,pv-protection" : "";
    local.runApiServer(featureGates, apiServerFlags);
    // First, because the garbage collector learns of a later CRD only within 30 s.
    local.cluster.kubectl("apply", "-f", "crds").run().orThrow();
    local.cluster.awaitCrds();
    local.controllerManager =
        local.daemon(
            "kube-controller-manager",
            "--kubeconfig=" + local.cluster.kubeconfig(),
            "--leader-elect=false",
            "--feature-gates=" + featureGates,
            "--secure-port=0",
            "--controllers=" + local.controllers,
            "--kube-api-qps=500",
            "--kube-api-burst=1000");
    if (volumes) {
      local.disks = Optional.of(new StandInDisks(local.cluster));
      local.running.push(local.disks());
    }
    local.node = new StandInNode(local.cluster, local.disks);
    local.running.push(local.node);
    local.running.push(new StandInStorage(local.cluster, local.disks));
    local.cluster.createNamespace("default");
    return local;
  }

  /** An API server alone, with no CRDs and no controllers. */
  public static LocalCluster startApiServer(Binaries binaries) throws IOException {
    LocalCluster local = new LocalCluster(binaries);
    local.runApiServer("");
    return local;
  }

  private void runApiServer(String featureGates, String... flags) throws IOException {
    List<Integer> ports = freePorts(3).stream().filter(free -> free != port).toList();
    etcd = "http://127.0.0.1:" + ports.get(0);
    String peer = "http://127.0.0.1:" + ports.get(1);
    daemon(
        "etcd",
        "--data-dir=" + file("etcd"),
        "--listen-client-urls=" + etcd,
        "--advertise-client-urls=" + etcd,
        "--listen-peer-urls=" + peer,
        "--initial-advertise-peer-urls=" + peer,
        "--initial-cluster=default=" + peer,
        "--unsafe-no-fsync");

    String token = UUID.randomUUID().toString();
    Files.writeString(file("tokens.csv"), token + ",admin,admin,system:masters\n");
    Files.writeString(file("audit.yaml"), AuditLog.POLICY);
    writeSigningKeys();
    Command server =
        command(
            "kube-apiserver",
            "--etcd-servers=" + etcd,
            "--bind-address=127.0.0.1",
            "--secure-port=" + port,
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--etcd-count-metric-poll-period=0",
            "--etcd-db-metric-poll-interval=0",
            "--cert-dir=" + folder,
            "--token-auth-file=" + file("tokens.csv"),
            "--authorization-mode=RBAC",
            "--allow-privileged",
            "--feature-gates=" + featureGates,
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=refloat",
            "--service-account-key-file=" + file("sa.pub"),
            "--service-account-signing-key-file=" + file("sa.key"),
            "--audit-policy-file=" + file("audit.yaml"),
            "--audit-log-path=" + file("audit.jsonl"),
            // By default it starts a new file at 100 MB.
            "--audit-log-maxsize=10000");
    apiServer = background("kube-apiserver", server.and(flags));
    Await.until(
        () -> "the API server's certificate:\n" + apiServer.log(),
        () -> Files.exists(file("apiserver.key")));
    cluster = new Cluster(kubeconfig("kubeconfig", token), binaries.program("kubectl"), requests);
    running.push(cluster);
    Await.until(() -> "the API server:\n" + apiServer.log(), this::serving);
  }

  /** Kills the API server, and returns once a new one serves on the same port. */
  public void restartApiServer() throws IOException {
    apiServer.restart();
    // It takes longer than at first, since all its clients come back at once.
    if (!Await.within(Await.PATIENCE.multipliedBy(3), this::serving)) {
      throw new IllegalStateException("the API server did not come back:\n" + apiServer.log());
    }
  }

  /** Runs the garbage collector as a process of its own, which reaches the server as told. */
  public Daemon detachGarbageCollector(Path kubeconfig) throws IOException {
    controllerManager.close();
    Command command = controllerManager.command();
    List<String> words = new ArrayList<>(command.words());
    words.removeIf(word -> word.startsWith("--controllers="));
    Command bare = new Command(words, command.environment(), command.input(), command.limit());
    controllerManager =
        background(
            "controllers",
            bare.and("--controllers=" + controllers.replace("garbagecollector,", "")));
    return background(
        "collector", bare.and("--controllers=garbagecollector", "--kubeconfig=" + kubeconfig));
  }

  /** No controller acts until {@link #restartControllerManager}. */
  public void stopControllerManager() {
    controllerManager.close();
  }

  /** Kills the controller manager and starts a new one, which takes a moment to act. */
  public void restartControllerManager() throws IOException {
    controllerManager.restart();
  }

  private boolean serving() {
    try {
      return cluster.api().find(new ApiType("v1", "namespaces"), "", "default").isPresent()
          && ready();
    } catch (ApiException notYet) {
      return false;
    }
  }

  private boolean ready() {
    try {
      cluster.api().send(Request.get("/readyz"));
    } catch (IllegalArgumentException notJson) {
      // Success is a plain "ok"; a failure is an ApiException.
    }
    return true;
  }

  /** Writes a kubeconfig for this cluster with the given credentials. */
  public Path kubeconfig(String name, String token) throws IOException {
    return Files.writeString(
        file(name),
        """
        apiVersion: v1
        kind: Config
        current-context: local
        contexts: [{name: local, context: {cluster: local, user: local, namespace: default}}]
        clusters: [{name: local, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
        users: [{name: local, user: {token: "%s"}}]
        """
            .formatted(port, file("apiserver.crt"), token));
  }

  private void writeSigningKeys() throws IOException {
    try {
      KeyPair pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
      Files.writeString(file("sa.key"), pem("PRIVATE KEY", pair.getPrivate().getEncoded()));
      Files.writeString(file("sa.pub"), pem("PUBLIC KEY", pair.getPublic().getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String type, byte[] content) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(type, Base64.getMimeEncoder().encodeToString(content));
  }

  private Daemon daemon(String program, String... arguments) throws IOException {
    return background(program, command(program, arguments));
  }

  private Command command(String program, String... arguments) {
    // Spends memory to save the processor, which is what a test run is short of.
    Command command =
        Command.of(binaries.program(program))
            .and(arguments)
            .with("GOGC", 400)
            .with("GODEBUG", "madvdontneed=0");
    return thrifty ? Thrift.apply(program, command) : command;
  }

  /** Starts a process that ends with this cluster at the latest. */
  public synchronized Daemon background(String name, Command command) throws IOException {
    Daemon daemon = new Daemon(command, file(name + ".log"));
    running.push(daemon);
    return daemon;
  }

  public static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }

  public StandInDisks disks() {
    return disks.orElseThrow();
  }

  public StandInNode node() {
    return node;
  }

  public int port() {
    return port;
  }

  public String etcdUrl() {
    return etcd;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public AuditLog audit() {
    return audit;
  }

  @Override
  public synchronized void close() {
    while (!running.isEmpty()) {
      try {
        running.pop().close();
      } catch (Exception e) {
        System.err.println("While stopping the local cluster: " + e);
      }
    }
  }
}
