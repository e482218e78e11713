// The library in LD_PRELOAD: one jump for each MPI function. It links to no MPI library and knows no MPI type, so it is
// harmless in shells, and in applications of another MPI. The first call decides where the jumps lead.

#include <pthread.h>

#include <cstdint>

#include "mpi/intercept/entries.hpp"
#include "mpi/preload/bind.hpp"

namespace a2ascope {
namespace {

// Every argument of an MPI function is an integer or a pointer, and takes one register or stack word.
#define WORDS_0(T)
#define WORDS_1(T) T a
#define WORDS_2(T) WORDS_1(T), T b
#define WORDS_3(T) WORDS_2(T), T c
#define WORDS_4(T) WORDS_3(T), T d
#define WORDS_5(T) WORDS_4(T), T e
#define WORDS_6(T) WORDS_5(T), T f
#define WORDS_7(T) WORDS_6(T), T g
#define WORDS_8(T) WORDS_7(T), T h
#define WORDS_9(T) WORDS_8(T), T i
#define WORDS_10(T) WORDS_9(T), T j
#define WORDS_11(T) WORDS_10(T), T k
#define WORDS_12(T) WORDS_11(T), T l

EntryTable targets;
pthread_once_t bound = PTHREAD_ONCE_INIT;

void bind_targets() {
    const EntryTable functions = bind_functions();
    for (std::size_t entry = 0; entry < entry_count; ++entry) {
        __atomic_store_n(&targets[entry], functions[entry], __ATOMIC_RELEASE);
    }
}

template <class... Words>
A2ASCOPE_INLINE int jump(AnyFunction target, Words... words) {
    return reinterpret_cast<int (*)(Words...)>(target)(words...);
}

template <Entry entry, class... Words>
[[gnu::noinline]] int first_call(Words... words) {
    pthread_once(&bound, bind_targets);
    if (targets[entry] == nullptr) fail_without(entry);
    return jump(targets[entry], words...);
}

/// Compiles to a tail call, so the recorder sees the application's own return address.
template <Entry entry, class... Words>
A2ASCOPE_INLINE int forward(Words... words) {
    const AnyFunction target = __atomic_load_n(&targets[entry], __ATOMIC_ACQUIRE);
    return target != nullptr ? jump(target, words...) : first_call<entry>(words...);
}

}  // namespace

#define EXPORT(name, arguments)                                                                     \
    [[gnu::visibility("default")]] int export_##name(WORDS_##arguments(std::uintptr_t)) asm(#name); \
    int export_##name(WORDS_##arguments(std::uintptr_t)) {                                          \
        return forward<entry_##name>(WORDS_##arguments());                                          \
    }
#define FUNCTION(name, arguments, ...) EXPORT(name, arguments) EXPORT(P##name, arguments)
#include "mpi/intercept/functions.def"

}  // namespace a2ascope
