package muster.client.template.value;

/** A complex constant. The language can write, print and compare one, and no function computes with it. */
public record Complex(double real, double imaginary) {}
