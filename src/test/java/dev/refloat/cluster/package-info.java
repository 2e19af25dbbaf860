/**
 * The local cluster: a real etcd, API server and controller manager, with stand-ins for nodes and
 * storage. {@link StandInNode} says how a pod behaves, {@link StandInServers} how it answers
 * checks, and {@link StandInStorage} what each StorageClass does. A pod answers checks if it has a
 * port named {@code stand-in}. One with {@code done} in its image's name has succeeded.
 *
 * <p>A run is bound by the processor, so the tests spare it:
 *
 * <ul>
 *   <li>Their operators watch over one HTTP/2 connection, and send requests over blocking ones. The
 *       commands, the soak and the tests that start the jar cover the client that ships.
 *   <li>On the clusters that the tests share, each workload controller has one worker ({@link
 *       Thrift}). Those of the soak, the benchmark and the demo have Kubernetes' default.
 *   <li>Where there is {@code chrt}, a run puts itself under Linux's batch scheduling.
 * </ul>
 */
package dev.refloat.cluster;
