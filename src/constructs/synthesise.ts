import { App, Chart } from 'cdk8s';
import type { KubeObject } from '../manifest/object';
import type { Installation } from '../model/installation';
import type { Report } from '../settings/report';
import { addComponents } from './components';
import { apiObjectsOf } from './patches';

/** An installation's finished objects, not yet checked. Each gets an App of its own, since one App is quadratic. */
export function synthesise(installation: Installation, report: Report): KubeObject[] {
  const chart = new Chart(new App(), 'hami');
  addComponents(chart, installation, report);
  return apiObjectsOf(chart).map((object) => object.toJson());
}
