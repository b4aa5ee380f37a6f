// HIP's vector types have arithmetic, element by element. CUDA's have none.
#pragma once

#define __CUTAWAY_EACH_OF_2(apply, op) {apply(op, x), apply(op, y)}
#define __CUTAWAY_EACH_OF_3(apply, op) {apply(op, x), apply(op, y), apply(op, z)}
#define __CUTAWAY_EACH_OF_4(apply, op) {apply(op, x), apply(op, y), apply(op, z), apply(op, w)}
#define __CUTAWAY_OF_VECTORS(op, at) decltype(a.x)(a.at op b.at)
#define __CUTAWAY_NUMBER_FIRST(op, at) decltype(b.x)(a op b.at)
#define __CUTAWAY_NUMBER_LAST(op, at) decltype(a.x)(a.at op b)
#define __CUTAWAY_OF_VECTOR(op, at) decltype(a.x)(op a.at)

// As templates, they give way to the operators that a program defines itself.
#define __CUTAWAY_VECTOR_OPERATOR(V, n, op)                                                        \
  template <class = void> __CUTAWAY_BOTH V operator op(V a, V b) {                                 \
    return __CUTAWAY_EACH_OF_##n(__CUTAWAY_OF_VECTORS, op);                                        \
  }                                                                                                \
  template <class = void> __CUTAWAY_BOTH V operator op(decltype(V::x) a, V b) {                    \
    return __CUTAWAY_EACH_OF_##n(__CUTAWAY_NUMBER_FIRST, op);                                      \
  }                                                                                                \
  template <class = void> __CUTAWAY_BOTH V operator op(V a, decltype(V::x) b) {                    \
    return __CUTAWAY_EACH_OF_##n(__CUTAWAY_NUMBER_LAST, op);                                       \
  }                                                                                                \
  template <class T> __CUTAWAY_BOTH V &operator op## = (V & a, T b) { return a = a op b; }
#define __CUTAWAY_VECTOR_OPERATORS(V, n)                                                           \
  __CUTAWAY_VECTOR_OPERATOR(V, n, +)                                                               \
  __CUTAWAY_VECTOR_OPERATOR(V, n, -)                                                               \
  __CUTAWAY_VECTOR_OPERATOR(V, n, *)                                                               \
  __CUTAWAY_VECTOR_OPERATOR(V, n, /)                                                               \
  template <class = void> __CUTAWAY_BOTH V operator-(V a) {                                        \
    return __CUTAWAY_EACH_OF_##n(__CUTAWAY_OF_VECTOR, -);                                          \
  }
#define __CUTAWAY_ARITHMETIC(name)                                                                 \
  __CUTAWAY_VECTOR_OPERATORS(name##2, 2)                                                           \
  __CUTAWAY_VECTOR_OPERATORS(name##3, 3) __CUTAWAY_VECTOR_OPERATORS(name##4, 4)
__CUTAWAY_ARITHMETIC(int)
__CUTAWAY_ARITHMETIC(uint)
__CUTAWAY_ARITHMETIC(float)
__CUTAWAY_ARITHMETIC(double)
