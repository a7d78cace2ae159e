// Clang's intrinsics include this header of the toolkit's, for one type.
typedef unsigned cuuint32_t;
