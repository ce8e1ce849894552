/* Files compiled into the binary. The Makefile lists each as a prerequisite of its object. */
#ifndef SUPPORT_EMBED_H
#define SUPPORT_EMBED_H

/* Declares `name` as the text of the file at `path`, NUL-terminated. For file scope. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(*-parentheses) */

#endif
