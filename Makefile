EXTENSION = conjhmm
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" conjhmm.control)
PG_CONFIG ?= pg_config
export PG_CONFIG

MATH_OBJS = $(patsubst %.c,%.o,$(wildcard src/math/*.c))
GLUE_OBJS = $(patsubst %.c,%.o,$(wildcard src/pg/*.c))
C_TESTS = $(patsubst test/c/%.c,build/test/%,$(wildcard test/c/test_*.c))

MODULE_big = conjhmm
OBJS = $(MATH_OBJS) $(GLUE_OBJS)
DATA = $(wildcard sql/upgrades/conjhmm--*--*.sql)
DATA_built = build/conjhmm--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d) build/test build/regress

# Only SQL-callable functions are exported, so no name of ours can collide with the server's.
PG_CPPFLAGS = -Isrc -DMATHLIB_STANDALONE '-DPGDLLEXPORT=__attribute__((visibility("default")))'
# Without fused multiply-adds chosen by the compiler, every CPU rounds alike.
PG_CFLAGS = -std=gnu11 -MMD -MP -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-fno-trapping-math -fopenmp-simd -Wno-declaration-after-statement
# Static and hidden, because PostgreSQL 18 exports a dgamma and a dexp of its own.
RMATH_LIBS = -l:libRmath.a -Wl,--exclude-libs,ALL -lm
# In the server, its warnings go to src/math/rmath_output.c.
SHLIB_LINK = $(RMATH_LIBS) -Wl,--wrap=stderr,--wrap=__printf_chk,--wrap=__fprintf_chk
# Nothing here gains from JIT inlining, and bitcode would need the server's own clang.
override with_llvm = no

PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
-include $(OBJS:.o=.d)
else
all install:
	@echo "PGXS was not found. Install postgresql-server-dev-<version> and r-mathlib," \
	  "or run 'make demo', which does." >&2; exit 1
endif

$(MATH_OBJS): CFLAGS += -O3

$(DATA_built): $(sort $(wildcard sql/*.sql))
	@mkdir -p $(@D)
	cat $^ > $@

build/test/%: test/c/%.c $(wildcard test/c/*.h) test/c/host.c $(MATH_OBJS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CPPFLAGS) -o $@ $< test/c/host.c $(MATH_OBJS) $(RMATH_LIBS)

c-tests: $(C_TESTS)

# These install what is missing and then call make again, since PGXS may have just arrived.
BUILD = $(MAKE) --no-print-directory -s -j$$(nproc)

demo:
	@scripts/install-packages build demo
	@$(BUILD) all
	@scripts/with-server examples/demo

psql:
	@scripts/install-packages build
	@$(BUILD) all
	@scripts/with-server psql

test:
	@scripts/install-packages build test
	@$(BUILD) all c-tests
	@test/run $(SUITES)

test-pg%:
	@scripts/with-postgres $* make -s test

# PGXS's -fwrapv would hide signed overflow.
UBSAN = -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all -fno-wrapv -g1

test-asan:
	@scripts/in-copy make -s test SUITES=c COPT='-fsanitize=address $(UBSAN)'

test-ubsan:
	@scripts/in-copy make -s test SUITES='$(or $(SUITES),pgtap regress docs)' COPT='$(UBSAN)'

test-valgrind:
	@scripts/install-packages valgrind
	@VALGRIND=yes $(MAKE) -s test SUITES='$(or $(SUITES),pgtap regress)'

fuzz:
	@scripts/install-packages build fuzz
	@test/fuzz-run $(or $(DURATION),600) $(FUZZ)

soak:
	@scripts/install-packages build
	@$(BUILD) all
	@scripts/with-server test/soak/run $(or $(DURATION),600)

bench:
	@scripts/install-packages build bench
	@$(BUILD) all
	@bench/run $(BENCH)

lint:
	@scripts/install-packages build lint
	@scripts/lint

deb:
	@scripts/build-deb build/deb

.PHONY: all install c-tests demo psql test test-asan test-ubsan test-valgrind fuzz soak \
	bench lint deb
