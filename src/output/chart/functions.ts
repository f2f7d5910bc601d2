// The few functions that generated expressions call. Each gives JSON, or nothing where the field is left out.
import { PLACEMENT_WEIGHT, PLATFORM_LABELS } from '../../hami/common/placement';

export const FUNCTIONS = `{{- define "cdk8s-hami.labels" -}}
{{- $labels := dict -}}
{{- range $key, $value := . }}{{ if kindIs "string" $value }}{{ $_ := set $labels $key $value }}{{ end }}{{ end -}}
{{- with $labels }}{{ toJson . }}{{ end -}}
{{- end -}}

{{- define "cdk8s-hami.awayFromNodes" -}}
{{- $terms := list -}}
{{- range . }}{{ range $key, $value := . -}}
{{- if and (kindIs "string" $value) (not (regexMatch ${goString(PLATFORM_LABELS)} $key)) -}}
{{- $misses := dict "key" $key "operator" "NotIn" "values" (list $value) -}}
{{- $terms = append $terms (dict "weight" ${PLACEMENT_WEIGHT} "preference" (dict "matchExpressions" (list $misses))) -}}
{{- end -}}
{{- end }}{{ end -}}
{{- with uniq $terms }}{{ toJson (dict "preferredDuringSchedulingIgnoredDuringExecution" .) }}{{ end -}}
{{- end -}}

{{- define "cdk8s-hami.references" -}}
{{- $references := list -}}
{{- range uniq . }}{{ $references = append $references (dict "name" .) }}{{ end -}}
{{- with $references }}{{ toJson . }}{{ end -}}
{{- end -}}

{{- define "cdk8s-hami.resources" -}}
{{- $resources := dict -}}
{{- range $kind, $amounts := . -}}
{{- $texts := dict -}}
{{- range $name, $amount := $amounts -}}
{{- if not (kindIs "invalid" $amount) }}{{ $_ := set $texts $name (toJson $amount | trimAll "\\"") }}{{ end -}}
{{- end -}}
{{- if $texts }}{{ $_ := set $resources $kind $texts }}{{ end -}}
{{- end -}}
{{- toJson $resources -}}
{{- end -}}
`;

export function call(name: 'labels' | 'awayFromNodes' | 'references' | 'resources', argument: string): string {
  return `include "cdk8s-hami.${name}" ${argument}`;
}

/** A JSON string is also a Go string. */
export function goString(text: string): string {
  return JSON.stringify(text);
}
