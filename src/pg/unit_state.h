/*
 * The state of an aggregate that fits a prior to units. Its transition function validates a row and
 * calls unit_state_add; its combine, serial and deserial functions are _units_combine,
 * _units_serialize and _units_deserialize; its final function starts from unit_state_sorted.
 */
#ifndef CONJHMM_UNIT_STATE_H
#define CONJHMM_UNIT_STATE_H

#include "pg/call.h"

#include "math/units.h"

/* The state in argument 0, which may be NULL, with this unit added. Neither number may be NaN. */
extern Datum unit_state_add(FunctionCallInfo fcinfo, double x, double y);
extern Datum unit_state_add_all(FunctionCallInfo fcinfo, const Unit *units, int count);

/* The state in argument 0 as it is, for a row that is skipped. */
extern Datum unit_state_skip(FunctionCallInfo fcinfo);

/* The units of the state in argument 0, which is not NULL and holds at least one. */
extern UnitList unit_state_sorted(FunctionCallInfo fcinfo);

#endif
