#include "math/units.h"

#include <stdbool.h>
#include <string.h>

#include "math/host.h"
#include "math/random.h"

#define FIRST_CAPACITY 8

UnitTable
unit_table_create(void)
{
	return (UnitTable){host_alloc_zeroed(FIRST_CAPACITY * sizeof(Unit)), FIRST_CAPACITY, 0};
}

/* The capacity salts the hash: else one table's order would pile up in a smaller one. */
static Unit *
slot_for(const UnitTable *table, const Unit *unit)
{
	uint64_t bits[2];

	memcpy(bits, unit, sizeof(bits));
	for (size_t i = scramble(scramble(bits[0] + table->capacity) + bits[1]);; i++)
	{
		Unit *slot = table->slots + (i & (table->capacity - 1));

		if (slot->copies == 0 || (slot->x == unit->x && slot->y == unit->y))
			return slot;
	}
}

static UnitList
occupied(const UnitTable *table)
{
	UnitList list = {host_alloc(table->count * sizeof(Unit)), 0};

	for (size_t i = 0; i < table->capacity; i++)
	{
		host_check_cancel_at(i);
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
		bool from_left =
		    right == spare + count ||
		    (left < middle && (left->x == right->x ? left->y < right->y : left->x < right->x));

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
	UnitList spare = occupied(table);

	sort_into(list.units, spare.units, list.count);
	host_free(spare.units);
	return list;
}
