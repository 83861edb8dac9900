# shellcheck shell=sh disable=SC2154
# $approvals has a line "NAME OBJECT" for each request. One that has changed or gone since is the next plan's business.
printf '%s\n' "$approvals" | while read -r name object; do
  said=$(printf '%s' "$object" | kube --request-timeout 15s replace -f - \
    --raw "/apis/certificates.k8s.io/v1/certificatesigningrequests/$name/approval" 2>&1) ||
    case $said in
      *'(Conflict)'* | *'(NotFound)'*) ;;
      *) printf '%s\n' "$said" && exit 1 ;;
    esac
done
