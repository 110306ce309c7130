import { LabIcon } from '@jupyterlab/ui-components';

export const researchIcon = new LabIcon({
  name: 'kin-notebook:research',
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <g class="jp-icon3" fill="none" stroke="#616161" stroke-width="1.9" stroke-linecap="round" style="fill:none">
      <circle cx="10.5" cy="10.5" r="8.2"/>
      <ellipse cx="10.5" cy="10.5" rx="3.4" ry="8.2" stroke-width="1.5"/>
      <path d="M2.5 10.5h16" stroke-width="1.5"/>
      <path d="M16.8 16.8 22 22" stroke-width="2.8"/>
    </g>
  </svg>`,
});
