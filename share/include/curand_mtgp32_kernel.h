// Clang's CUDA prelude includes this header of cuRAND's, and needs nothing from
// it. This empty one is found only where the toolkit lacks the real one.
