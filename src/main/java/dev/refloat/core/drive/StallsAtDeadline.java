package dev.refloat.core.drive;

/** Only stalls a wait that has lasted too long, so it also applies while a recreate waits. */
public interface StallsAtDeadline extends WhileWaiting {}
