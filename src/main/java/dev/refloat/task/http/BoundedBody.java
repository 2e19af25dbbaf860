package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.refloat.api.Verdict;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Supplier;

/** Judges a body as it comes, and stops reading once that is done or the limit is reached. */
final class BoundedBody implements HttpResponse.BodySubscriber<Verdict> {
  private final CompletableFuture<Verdict> verdict = new CompletableFuture<>();
  private final Function<byte[], Optional<Verdict>> part;
  private final Supplier<Verdict> end;
  private final int limit;
  private long read;

  private BoundedBody(Function<byte[], Optional<Verdict>> part, Supplier<Verdict> end, int limit) {
    this.part = part;
    this.end = end;
    this.limit = limit;
  }

  static BoundedBody unread(Verdict known) {
    BoundedBody body = new BoundedBody(bytes -> Optional.of(known), () -> known, 0);
    body.verdict.complete(known);
    return body;
  }

  /** Keeps no more of the body than the text is long. */
  static BoundedBody searching(String text, int limit) {
    // In Latin-1 each byte is one character, so a part may end anywhere.
    String wanted = new String(text.getBytes(UTF_8), ISO_8859_1);
    StringBuilder window = new StringBuilder();
    return new BoundedBody(
        bytes -> {
          boolean found = window.append(new String(bytes, ISO_8859_1)).indexOf(wanted) >= 0;
          window.delete(0, Math.max(0, window.length() - wanted.length()));
          return Optional.of(Verdict.PASSED).filter(any -> found);
        },
        () -> Verdict.Result.Failed.saying("the answer lacks the text of contains"),
        limit);
  }

  static BoundedBody whole(Function<String, Verdict> judge, int limit) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    return new BoundedBody(
        bytes -> {
          all.writeBytes(bytes);
          return Optional.empty();
        },
        () -> judge.apply(all.toString(UTF_8)),
        limit);
  }

  @Override
  public CompletionStage<Verdict> getBody() {
    return verdict;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    var unused = verdict.thenRun(subscription::cancel);
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    for (ByteBuffer buffer : buffers) {
      if (verdict.isDone()) {
        return;
      }
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      read += bytes.length;
      part.apply(bytes).ifPresent(verdict::complete);
      if (read > limit) {
        verdict.complete(
            Verdict.Result.NoAnswer.saying("the answer is longer than " + (limit >> 10) + " KiB"));
      }
    }
  }

  @Override
  public void onError(Throwable failure) {
    verdict.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    if (!verdict.isDone()) {
      verdict.complete(end.get());
    }
  }
}
