package dev.refloat.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * Lets a leader write only while its lease is sure to hold.
 *
 * <p>The client's elector looks at its renew deadline only between calls, and tries each call ten
 * times. So a leader whose renewals hang or fail can outlast its lease, and would act beside the
 * next one.
 */
public final class LeaseTenure implements Interceptor {
  /** After this long without a renewal a standby takes over. */
  public static final Duration LEASE = Duration.ofSeconds(15);

  /** What is left of the lease after this is for a write that is on its way. */
  public static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);

  private final Supplier<Instant> clock;
  private volatile Instant lastRead = Instant.EPOCH;
  private volatile Instant renewed = Instant.EPOCH;

  public LeaseTenure(Supplier<Instant> clock) {
    this.clock = clock;
  }

  /**
   * A renewal dates from the read before it: the elector stamps the lease then, however late its
   * write arrives.
   */
  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    if (!request.uri().getPath().contains("/apis/coordination.k8s.io/")) {
      return;
    }
    if (request.method().equals("GET")) {
      lastRead = clock.get();
    } else if (response.isSuccessful()) {
      renewed = lastRead;
    }
  }

  /** The same server, which gets no write while the lease may have run out. */
  public Api guard(Api api) {
    return request -> {
      if (!request.method().equals("GET") && clock.get().isAfter(renewed.plus(RENEW_DEADLINE))) {
        throw new ApiException(
            ApiException.NO_ANSWER, "", "the lease is overdue for renewal, so nothing is written");
      }
      return api.send(request);
    };
  }
}
