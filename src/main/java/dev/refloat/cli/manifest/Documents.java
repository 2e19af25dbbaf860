package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads what kubectl's {@code -f} reads: all of it, or nothing and a {@link ManifestException}. */
public final class Documents {
  private static final String STANDARD_INPUT = "standard input";
  private static final Pattern MANIFEST_NAME = Pattern.compile("\\.(json|yaml|yml)$");
  private static final Pattern LIKE_JSON = Pattern.compile("\\s*+\\{\\s*+\"");

  private final List<Document> documents = new ArrayList<>();
  private final Limits limits = new Limits();
  private long characters;

  private final boolean objects;

  private Documents(boolean objects) {
    this.objects = objects;
  }

  /** Each source is a file, a folder or {@code -}. Empty documents are left out. */
  public static List<Document> read(List<String> sources, InputStream stdin) {
    Documents reading = new Documents(true);
    for (String source : sources) {
      if (source.equals("-")) {
        reading.add(STANDARD_INPUT, stdin);
      } else {
        filesOf(source).forEach(reading::add);
      }
    }
    // Finds a faulty item of a list before anybody acts on the rest.
    flatten(reading.documents);
    return List.copyOf(reading.documents);
  }

  /** Of one file, whose documents are mappings but no Kubernetes objects. */
  public static List<Document> readMappings(Path file) {
    Documents reading = new Documents(false);
    reading.add(file);
    if (reading.documents.isEmpty()) {
      throw new ManifestException(file.toString(), "is empty");
    }
    return List.copyOf(reading.documents);
  }

  /** With the items of each list in its place. */
  public static List<Document> flatten(List<Document> documents) {
    return documents.stream().flatMap(document -> document.flattened().stream()).toList();
  }

  private static List<Path> filesOf(String source) {
    try {
      Path path = Path.of(source);
      if (source.isEmpty()) {
        throw new ManifestException("-f", "the file name is empty");
      }
      return Files.isDirectory(path) ? manifestsIn(path) : List.of(path);
    } catch (InvalidPathException e) {
      throw new ManifestException(source, e.getReason());
    }
  }

  private static List<Path> manifestsIn(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> files =
          entries
              .filter(entry -> MANIFEST_NAME.matcher(entry.toString()).find())
              .filter(entry -> !Files.isDirectory(entry))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new ManifestException(folder.toString(), "holds no .json, .yaml or .yml file");
      }
      return files;
    } catch (IOException e) {
      throw unreadable(folder.toString(), e);
    }
  }

  private void add(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      add(file.toString(), bytes);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  private void add(String source, InputStream bytes) {
    int earlier = documents.size();
    StringBuilder between = new StringBuilder();
    for (Section section : Section.split(source, text(source, bytes))) {
      between.append(section.separator());
      List<Document> found = parse(section, between);
      documents.addAll(found);
      if (found.isEmpty()) {
        between.append(section.text());
      } else {
        between.setLength(0);
      }
    }
    int last = documents.size() - 1;
    if (last >= earlier) {
      documents.set(last, documents.get(last).followedBy(between.toString()));
    }
  }

  private List<Document> parse(Section section, CharSequence before) {
    if (!LIKE_JSON.matcher(section.text()).lookingAt()) {
      return yaml(section, before);
    }
    Places places = new Places();
    List<JsonNode> values;
    try {
      values = JsonTree.read(section, limits, places);
    } catch (ManifestException notJson) {
      // YAML in flow style begins in the same way, and kubectl takes it.
      try {
        return yaml(section, before);
      } catch (ManifestException notYamlEither) {
        throw notJson;
      }
    }
    return values.stream().map(value -> document(section, value, places, Original.NONE)).toList();
  }

  private List<Document> yaml(Section section, CharSequence before) {
    Places places = new Places();
    JsonNode value = YamlTree.read(section, limits, places);
    if (value.isNull()) {
      return List.of();
    }
    Original original = new Original(before.toString(), section.text(), "");
    return List.of(document(section, value, places, original));
  }

  private Document document(Section section, JsonNode value, Places places, Original original) {
    if (objects) {
      return Document.of(section.source(), section.line(), value, places, original);
    }
    if (!(value instanceof ObjectNode mapping)) {
      throw new ManifestException(section.source(), section.line(), "expected a mapping");
    }
    return new Document(section.source(), section.line(), mapping, places, original);
  }

  private String text(String source, InputStream bytes) {
    Reader reader = new UnicodeReader(bytes);
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    try {
      for (int read = reader.read(buffer); read >= 0; read = reader.read(buffer)) {
        characters += read;
        if (characters > Limits.CHARACTERS) {
          throw new ManifestException(source, Limits.TOO_LARGE);
        }
        text.append(buffer, 0, read);
      }
    } catch (IOException e) {
      throw unreadable(source, e);
    }
    return text.toString();
  }

  private static ManifestException unreadable(String source, IOException e) {
    if (e instanceof NoSuchFileException) {
      return new ManifestException(source, "no such file or folder");
    }
    if (e instanceof AccessDeniedException) {
      return new ManifestException(source, "permission denied");
    }
    if (e instanceof CharacterCodingException) {
      return new ManifestException(source, "not valid UTF-8; save it as that");
    }
    return new ManifestException(source, "cannot be read: " + e.getMessage());
  }
}
