\echo Use "CREATE EXTENSION conjhmm" to load this file. \quit

