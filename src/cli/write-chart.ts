import { InvalidSettingsError, Report } from '../settings/report';
import { chartFiles } from '../output/chart/chart';
import { deliver } from './deliver';
import { renderOne } from './fleet';
import type { InputOptions } from './inputs';
import { EXIT, Failure, Io } from './io';
import { formatNotices } from './render';

export interface ChartOptions extends InputOptions {
  readonly output: string;
  readonly check?: boolean;
  readonly chartVersion?: string;
}

export async function writeChart(options: ChartOptions, io: Io): Promise<void> {
  const { installation } = await renderOne(options, io);
  const report = new Report();
  report.waive(installation.general.checks.waivers);
  try {
    const files = chartFiles(installation, options.chartVersion, report);
    io.err(formatNotices(report.notices).join(''));
    deliver(files, 'chart', options, io);
  } catch (error) {
    if (!(error instanceof InvalidSettingsError)) throw error;
    io.err(formatNotices(error.notices).join(''));
    throw new Failure(EXIT.wrong);
  }
}
