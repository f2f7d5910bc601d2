import type { Rule } from '../rule';
import { noObjects } from './no-objects';

export const RULES: readonly Rule[] = [noObjects];
