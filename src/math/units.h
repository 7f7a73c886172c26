/* The units that a prior is fitted to: pairs of numbers, each distinct pair kept once. */
#ifndef CONJHMM_UNITS_H
#define CONJHMM_UNITS_H

#include <stddef.h>

typedef struct Unit
{
	double x;
	double y;
	double copies; /* 0 in an empty slot */
} Unit;

/* A hash table. It keeps its memory with the owner it was created under. */
typedef struct UnitTable
{
	Unit *slots;
	size_t capacity; /* a power of two */
	size_t count;
} UnitTable;

typedef struct UnitList
{
	Unit *units;
	size_t count;
} UnitList;

extern UnitTable unit_table_create(void);

/* Neither x nor y may be NaN, and copies is above 0. */
extern void unit_table_add(UnitTable *table, Unit unit);

/* Starts to fetch what adding this unit will touch. */
extern void unit_table_expect(const UnitTable *table, const Unit *unit);

/* A new list by x and then y, so that sums over it do not depend on the order of the rows. */
extern UnitList unit_table_sorted(const UnitTable *table);

#endif
