package dev.refloat.core.read;

import dev.refloat.core.Feature;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import java.util.List;

/** A feature that can tell the command {@code status} how far the data of each PVC has come. */
public interface TransferProgress extends Feature {
  /** A PVC whose data is on its way. The bytes are 0 unless the log of its copy pod tells. */
  record Line(String claim, String phase, long copiedBytes, long totalBytes) {}

  List<Line> read(Api api, Snapshot snapshot);
}
