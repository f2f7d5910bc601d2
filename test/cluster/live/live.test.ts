import { diffSuite } from './diff-suite';
import { fleetSuite } from './fleet-suite';
import { Live } from './support';
import { takeoverSuite } from './takeover-suite';
import { verifySuite } from './verify-suite';
import { whySuite } from './why-suite';

const live = new Live();
beforeAll(() => live.start());
afterAll(() => live.plane?.stop());

// First, while no other release's webhook is in the way of its pods.
describe('verify', () => verifySuite(live));
describe('diff', () => diffSuite(live));
describe('fleet', () => fleetSuite(live));
describe('takeover', () => takeoverSuite(live));
describe('why', () => whySuite(live));
