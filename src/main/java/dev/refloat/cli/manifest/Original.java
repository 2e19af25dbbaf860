package dev.refloat.cli.manifest;

/**
 * A document as it was typed. The text around it holds only separators and empty documents.
 *
 * @param yaml empty if the document was JSON or an item of a list
 */
record Original(String before, String yaml, String after) {
  static final Original NONE = new Original("", "", "");
}
