// The empty file that a preamble is precompiled from. Its flags say the rest.
