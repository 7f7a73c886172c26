#include "math/units.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "math/host.h"
#include "math/random.h"

#define FIRST_CAPACITY 8
#define DIRECT_XS 3

UnitTable
unit_table_create(void)
{
	return (UnitTable){host_alloc_zeroed(FIRST_CAPACITY * sizeof(Unit)), FIRST_CAPACITY, 0};
}

static bool
suits(const Unit *slot, const Unit *unit)
{
	return slot->copies == 0 || (slot->x == unit->x && slot->y == unit->y);
}

/*
 * The first place tried keeps whole y apart for x of 0, 1 and 2, so histograms of counts seldom
 * collide or miss the cache. That fills long runs, so the later places are scattered.
 */
static Unit *
first_slot(const UnitTable *table, const Unit *unit)
{
	double direct = DIRECT_XS * unit->y + unit->x;

	return table->slots +
	       (fabs(direct) < 0x1p62 ? (size_t) (int64_t) direct & (table->capacity - 1) : 0);
}

static Unit *
slot_for(const UnitTable *table, const Unit *unit)
{
	size_t mask = table->capacity - 1;
	Unit *slot = first_slot(table, unit);
	uint64_t bits[2];

	if (suits(slot, unit))
		return slot;
	memcpy(bits, unit, sizeof(bits));

	uint64_t hash = scramble(scramble(bits[0]) + bits[1]);
	uint64_t stride = (hash >> 32) | 1;

	while (!suits(table->slots + (hash & mask), unit))
		hash += stride;
	return table->slots + (hash & mask);
}

/* Units in their first places come out in order. */
static UnitList
occupied(const UnitTable *table)
{
	UnitList list = {host_alloc(table->count * sizeof(Unit)), 0};

	for (size_t x = 0; x < DIRECT_XS; x++)
		for (size_t i = x; i < table->capacity; i += DIRECT_XS)
		{
			host_check_cancel_at(i / DIRECT_XS);
			if (table->slots[i].copies != 0)
				list.units[list.count++] = table->slots[i];
		}
	return list;
}

static void
grow(UnitTable *table)
{
	UnitList old = occupied(table);

	table->slots = host_resize(table->slots, 2 * table->capacity * sizeof(Unit));
	table->capacity *= 2;
	for (size_t i = 0; i < table->capacity; i++)
	{
		host_check_cancel_at(i);
		table->slots[i].copies = 0;
	}
	for (size_t i = 0; i < old.count; i++)
	{
		host_check_cancel_at(i);
		*slot_for(table, old.units + i) = old.units[i];
	}
	host_free(old.units);
}

void
unit_table_add(UnitTable *table, Unit unit)
{
	/* Adding 0 turns -0 into 0, which it equals but would not hash with. */
	unit.x += 0.0;
	unit.y += 0.0;

	Unit *slot = slot_for(table, &unit);

	if (slot->copies != 0)
	{
		slot->copies += unit.copies;
		return;
	}
	*slot = unit;
	if (++table->count > table->capacity / 4 * 3)
		grow(table);
}

void
unit_table_expect(const UnitTable *table, const Unit *unit)
{
	const Unit *slot = first_slot(table, unit);

	__builtin_prefetch(&slot->x);
	__builtin_prefetch(&slot->copies);
}

static bool
precedes(const Unit *a, const Unit *b)
{
	return a->x == b->x ? a->y < b->y : a->x < b->x;
}

/* A merge sort, since qsort cannot be cancelled. Both arrays hold the units on entry. */
static void
sort_into(Unit *sorted, Unit *spare, size_t count)
{
	if (count < 2)
		return;
	sort_into(spare, sorted, count / 2);
	sort_into(spare + count / 2, sorted + count / 2, count - count / 2);

	const Unit *left = spare, *middle = spare + count / 2, *right = middle;

	for (size_t i = 0; i < count; i++)
	{
		bool from_left = right == spare + count || (left < middle && precedes(left, right));

		host_check_cancel_at(i);
		sorted[i] = *(from_left ? left : right);
		left += from_left;
		right += !from_left;
	}
}

UnitList
unit_table_sorted(const UnitTable *table)
{
	UnitList list = occupied(table);
	size_t ordered = 1;

	for (; ordered < list.count && precedes(list.units + ordered - 1, list.units + ordered);
	     ordered++)
		host_check_cancel_at(ordered);
	if (ordered >= list.count)
		return list;

	UnitList spare = occupied(table);

	sort_into(list.units, spare.units, list.count);
	host_free(spare.units);
	return list;
}
