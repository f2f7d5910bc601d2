import { flatten, Rows, section } from '../settings/setting';
import { COMPONENTS } from './components';
import type { HamiProps } from './props';
import { generalSettings } from './settings';

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type ComponentRows = Intersection<(typeof COMPONENTS)[keyof typeof COMPONENTS]['settings']>;

const componentRows: ComponentRows = Object.assign({}, ...Object.values(COMPONENTS).map(({ settings }) => settings));

/** A row for each of `Hami`'s props. */
export const hamiSettings = section({ ...generalSettings, ...componentRows } satisfies Rows<HamiProps>);

export const ALL_SETTINGS = flatten(hamiSettings.rows);
