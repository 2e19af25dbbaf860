package dev.refloat.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A background process that cannot outlive this JVM, not even a killed one. */
public final class Daemon implements AutoCloseable {
  // The shell waits for the end of its input, which comes when this JVM closes it or dies.
  private static final String LEASH =
      "\"$@\" </dev/null & trap '' INT HUP TERM; read -r _; kill -KILL $!; wait";

  private final Command command;
  private final Path log;
  private volatile Process shell;

  public Daemon(Command command, Path log) throws IOException {
    this.command = command;
    this.log = log;
    this.shell = leashed().start();
  }

  private ProcessBuilder leashed() {
    return command.builder(List.of("sh", "-c", LEASH, "sh"), log);
  }

  Command command() {
    return command;
  }

  /** Kills the program and starts it again. The log goes on. */
  public void restart() throws IOException {
    close();
    shell = leashed().redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())).start();
  }

  /** Also false in the instant after the start, before the shell has forked. */
  public boolean running() {
    return shell.children().anyMatch(program -> program.info().command().isPresent());
  }

  /** Sends the program a signal by its name, such as STOP. One that has ended gets none. */
  public void signal(String name) {
    shell
        .children()
        .forEach(program -> Command.of("sh", "-c", "kill -" + name + " " + program.pid()).run());
  }

  /** Sends the program SIGTERM and waits for its end. */
  public void terminate() {
    List<ProcessHandle> programs = shell.children().toList();
    programs.forEach(ProcessHandle::destroy);
    // It stays a zombie until the shell reaps it, and a zombie has no command.
    Await.until(
        () -> "the end of the program:\n" + log(),
        () -> programs.stream().allMatch(program -> program.info().command().isEmpty()));
  }

  public ProcessHandle program() {
    return shell.children().findFirst().orElseThrow();
  }

  public String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
      shell.waitFor();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
