import { bundleCommand } from '../../scripts/bundle';

export default bundleCommand;
