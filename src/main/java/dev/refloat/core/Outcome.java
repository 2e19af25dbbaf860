package dev.refloat.core;

import dev.refloat.api.StatusMessage;

/**
 * What a pass comes to. An outcome is made once, by the code that decides, and nothing changes it.
 * Status is rendered from it afterwards.
 */
public sealed interface Outcome permits Act, Ask, Persist, Wait, Done {
  StatusMessage status();
}
