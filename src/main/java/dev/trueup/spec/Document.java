package dev.trueup.spec;

/** YAML that is passed on to a component, as JSON. */
public record Document(String json) {}
